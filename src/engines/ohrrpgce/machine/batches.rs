//! Commands that a script may run by the thousand in one tick, such as those that move slices.
//!
//! An event for each call would bury the trace, and none would let an edit pass unseen. So each command gets one event for all
//! its calls since the script last stopped.

use super::with_arguments;
use crate::Trace;
use crate::engines::ohrrpgce::game::bytes::text;

#[derive(Clone, Default)]
pub struct Batches {
    batches: Vec<Batch>,
    calls: i32,
}

#[derive(Clone)]
struct Batch {
    command: &'static str,
    calls: u32,
    /// Of each call's arguments, its text, and its place among the calls of all commands.
    checksum: Checksum,
    /// The first call's.
    arguments: Vec<i32>,
    text: Vec<u8>,
}

impl Batches {
    pub fn add(&mut self, command: &'static str, arguments: &[i32], text: &[u8]) {
        let known = self.batches.iter().rposition(|batch| batch.command == command);
        let index = known.unwrap_or_else(|| {
            let (arguments, text) = (arguments.to_vec(), text.to_vec());
            self.batches.push(Batch {
                command,
                calls: 0,
                checksum: Checksum::START,
                arguments,
                text,
            });
            self.batches.len() - 1
        });
        let batch = &mut self.batches[index];
        batch.calls += 1;
        let letters = text.iter().map(|&letter| i32::from(letter));
        let words = arguments.iter().copied().chain(letters).chain([self.calls]);
        words.for_each(|word| batch.checksum.add(word));
        self.calls += 1;
    }

    /// Traces each command, in the order of its first call. Gives the number of events.
    pub fn report(&mut self, trace: &mut Trace) -> usize {
        self.calls = 0;
        let count = self.batches.len();
        for batch in self.batches.drain(..) {
            let event = trace.effect(batch.command);
            match (batch.calls, &batch.text[..]) {
                (1, []) => with_arguments(event, &batch.arguments),
                (1, words) => with_arguments(event, &batch.arguments).with("text", &*text(words)),
                (calls, _) => event.with("calls", calls).with("checksum", batch.checksum.0),
            };
        }
        count
    }
}

/// Goldens hold this, so it cannot be a library's hash, which may change. Each step can be undone, so a change to any one word
/// always changes the result.
#[derive(Clone)]
struct Checksum(u32);

impl Checksum {
    const START: Self = Self(0x811c_9dc5);

    fn add(&mut self, word: i32) {
        self.0 = (self.0 ^ word as u32).wrapping_mul(0x9e37_79b1).rotate_left(15);
    }
}
