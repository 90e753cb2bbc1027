//! Files of every format version still open, whole. Each numbered folder was written by that
//! version and is never written again: a later format gets a new folder.

use rstest::rstest;
use serde::{Deserialize, Serialize};
use tickproof::{Engine, Harness, Kind, Recording, Result, Setup, Trace};

/// Emits every kind of event and every type of value. It must never change.
struct Frozen(u64);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Say { text: String },
    Wave,
}

impl Engine for Frozen {
    const NAME: &str = "frozen";
    type Input = Input;

    fn start(setup: &Setup) -> Result<Self> {
        Ok(Self(setup.seed() + setup.setting("offset")?.unwrap_or(0)))
    }

    fn apply(&mut self, input: &Input, trace: &mut Trace) -> Result<()> {
        if let Input::Say { text } = input {
            for kind in [Kind::Queue, Kind::Set, Kind::Effect, Kind::Assume, Kind::End] {
                trace
                    .emit(kind, text)
                    .with("value", text)
                    .with("big", u64::MAX)
                    .with("on", true)
                    .with("half", -0.5);
            }
        }
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.0 += 1;
        if self.0.is_multiple_of(100) {
            trace.fire("hundred");
        }
        Ok(())
    }
}

#[rstest]
fn a_stored_recording_and_its_golden_still_pass(
    #[values(1)] version: u32,
    #[values("text.play", "binary.rec")] name: &str,
) {
    let file = format!("tests/formats/{version}/recordings/{name}");
    let expected = Recording::new()
        .engine("frozen")
        .ticks(1000)
        .seed(7)
        .set("offset", 2)
        .expect("hundred fires 10 times");
    let expected = (expected.input_text(0, "wave").input_text(300, r#"say(text: "Привет, #1")"#))
        .input_text(300, "wave");
    assert_eq!(Recording::open(&file).unwrap().to_string(), expected.to_string());
    // A copy, so that TICKPROOF_BLESS cannot touch the sample.
    let copy = tempfile::tempdir().unwrap();
    let golden = std::path::Path::new("golden").join(name).with_extension("trace");
    std::fs::create_dir(copy.path().join("golden")).unwrap();
    std::fs::copy(&file, copy.path().join(name)).unwrap();
    std::fs::copy(
        format!("tests/formats/{version}/{}", golden.display()),
        copy.path().join(golden),
    )
    .unwrap();
    Harness::new::<Frozen>().assert(copy.path().join(name));
}
