//! Everything that runs only in the editor.

mod cold_import;
