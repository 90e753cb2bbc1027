//! The Megalo engine.
