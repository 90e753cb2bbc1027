//! Record and replay game trigger logic.
