//! Everything that runs only in the editor.
