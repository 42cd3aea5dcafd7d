//! Holsters and draws on generated rigs.
