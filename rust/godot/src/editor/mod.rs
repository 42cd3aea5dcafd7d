//! Everything that runs only in the editor.

mod cold_import;
mod help_source;
