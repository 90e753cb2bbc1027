//! The data in the page that `--html` writes. `ci/browser` tests what a browser makes of it.

use std::process::Command;

use serde_json::{Value, json};

/// A map with a trigger that fires when the timer expires, and shows a text.
fn map(label: &str, text: u32) -> String {
    format!(
        "[Basic]\nPlayer=GDI\nNewINIFormat=4\n[Houses]\n0=GDI\n\
         [Triggers]\nT=GDI,<none>,{label},0,1,1,1,0\n[Events]\nT=1,14,0,0\n\
         [Actions]\nT=1,11,0,{text},0,0,0,0,A\n[Tags]\nG=2,Tag,T\n"
    )
}

/// Runs a command beside two maps and a recording, and gives the tracks of its page.
fn tracks(label: &str, command: &str, status: i32) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let recording = "tickproof recording 1\ncontent: old.map\nticks: 99\n3 timer_set(seconds: 1)\n";
    for (name, text) in
        [("old.map", &*map(label, 1)), ("new.map", &map(label, 2)), ("a.play", recording)]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut tickproof = Command::new(env!("CARGO_BIN_EXE_tickproof"));
    tickproof.args(command.split(' ')).args(["--html", "page.html"]).current_dir(&folder);
    assert_eq!(tickproof.output().unwrap().status.code(), Some(status));
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    let (_, rest) = page.split_once("id=\"run-0\">").unwrap();
    // The data must be whole at the first `<`, which is the earliest that HTML could end it.
    serde_json::from_str::<Value>(rest.split('<').next().unwrap()).unwrap()["tracks"].take()
}

/// Each event of a side as its row, its tick, its kind and the tick of its cause.
fn events(tracks: &Value, side: usize) -> Vec<Value> {
    let side = &tracks["sides"][side];
    let number = |column: &str, index: usize| side[column][index].as_u64().unwrap() as usize;
    let event = |index: usize| {
        let cause = Some(number("cause", index)).filter(|back| *back > 0);
        let kind = &tracks["shapes"][number("shape", index)]["kind"];
        json!([
            side["row"][index],
            side["tick"][index],
            kind,
            cause.map(|back| number("tick", index - back))
        ])
    };
    (0..side["tick"].as_array().unwrap().len()).map(event).collect()
}

#[test]
fn a_changed_event_stands_beside_its_old_self() {
    let tracks = tracks("Bell", "diff old.map new.map a.play", 1);
    assert_eq!(events(&tracks, 0), events(&tracks, 1));
    assert_eq!(events(&tracks, 0)[2..4], [json!([2, 18, "fire", 3]), json!([3, 18, "effect", 18])]);
    let shape = |side: usize, index: usize| &tracks["sides"][side]["shape"][index];
    assert_eq!(shape(0, 2), shape(1, 2));
    assert_ne!(shape(0, 3), shape(1, 3));
}

#[test]
fn causes_from_before_the_first_tick_shown_are_kept_without_a_row() {
    let tracks = tracks("Bell", "replay a.play --from 10 --to 20", 0);
    let chain =
        [json!([-1, 3, "input", null]), json!([-1, 3, "set", 3]), json!([0, 18, "fire", 3])];
    assert_eq!(events(&tracks, 0)[..3], chain);
    assert_eq!((&tracks["from"], &tracks["to"]), (&json!(10), &json!(21)));
}

#[test]
fn a_label_cannot_end_the_data() {
    let label = "</script><!--<script>";
    let tracks = tracks(label, "replay a.play", 0);
    assert!(tracks["subjects"].as_array().unwrap().iter().any(|subject| subject["label"] == label));
}
