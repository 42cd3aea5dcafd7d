//! Tests of whole holds on generated rigs.
