//! Users' own engines: in Rust, and as programs that speak the protocol.

mod check;
#[cfg(all(unix, feature = "cli"))]
mod commands;
mod games;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod programs;
mod recorder;

use tickproof::Event;

/// Events as `tick kind subject values`.
fn lines(events: &[Event]) -> Vec<String> {
    events.iter().map(|event| format!("{} {event}", event.tick)).collect()
}
