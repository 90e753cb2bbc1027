//! Reading games: both containers, older formats, and damage.

use std::collections::BTreeMap;

use proptest::prelude::*;
use rstest::rstest;
use tickproof::engines::Ohrrpgce;
use tickproof::{Files, Harness, Recording, Result};

use crate::builder::{Game, pack, recording};
use crate::*;

type Lumps = BTreeMap<String, Vec<u8>>;

fn run(files: Files, recording: Recording) -> Result<Vec<Event>> {
    Harness::new::<Ohrrpgce>().with_files(files).events(&recording)
}

fn run_file(bytes: &[u8]) -> Result<Vec<Event>> {
    run(
        Files::memory([("a.rpg", bytes)]),
        recording(30, &[(2, RIGHT), (10, ENTER), (20, ESC)]).content("a.rpg"),
    )
}

fn with_hooks() -> Lumps {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "");
    game.hook(general::DEFAULT_AUTORUN, "autorun", "");
    game.map_hook(1, map::EACH_STEP, "step", "");
    game.lumps()
}

#[test]
fn a_folder_with_names_in_any_case_is_the_same_game_as_a_file() {
    let files = with_hooks()
        .into_iter()
        .map(|(name, bytes)| (format!("a.rpgdir/{}", name.to_uppercase()), bytes));
    let from_folder =
        run(Files::memory(files), Recording::new().ticks(1).content("a.rpgdir")).unwrap();
    assert_eq!(fired(&from_folder), ["0 autorun", "0 newgame"]);
    assert_eq!(fired(&run_file(&pack(&with_hooks())).unwrap()), fired(&from_folder));
}

#[test]
fn music_is_never_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rpg");
    // The song is a hole in the file, and is over the size at which reading a lump is refused.
    let size: u32 = 1 << 29;
    let bytes =
        [&pack(&with_hooks())[..], b"song0.ogg\0", &size.rotate_left(16).to_le_bytes()].concat();
    std::fs::write(&path, &bytes).unwrap();
    std::fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_len(bytes.len() as u64 + u64::from(size))
        .unwrap();
    assert_eq!(
        fired(&run(Files::disk(), Recording::new().ticks(1).content(path)).unwrap()).len(),
        2
    );
}

#[test]
fn an_old_games_leftovers_are_not_taken_for_newer_triggers() {
    let mut lumps = with_hooks();
    lumps.insert("fixbits.bin".into(), vec![0xff; 3]);
    assert_eq!(fired(&run_file(&pack(&lumps)).unwrap()), ["0 newgame"]);
}

#[test]
fn without_a_list_of_sizes_records_have_their_original_ones() {
    let mut lumps = with_hooks();
    lumps.remove("binsize.bin");
    let short = lumps["demo.map"].chunks(764).flat_map(|record| record[..40].to_vec()).collect();
    lumps.insert("demo.map".into(), short);
    let recording = Recording::new().ticks(1).content("a.rpg").set("start", "1,0,0");
    assert_eq!(
        fired(&run(Files::memory([("a.rpg", pack(&lumps))]), recording).unwrap())[0],
        "0 step"
    );
}

#[test]
fn the_oldest_scripts_have_short_cells_and_a_short_header() {
    // A block with one statement, which assigns 7 to global 1.
    let cells: [i16; 15] = [4, 0, 2, 0, 1, 4, 5, 16, 2, 9, 11, 1, 1, 1, 7];
    let mut lumps = with_hooks();
    lumps.insert(
        "demo.hsp".into(),
        pack(
            &[("32767.hsx".into(), cells.into_iter().flat_map(i16::to_le_bytes).collect())].into(),
        ),
    );
    assert_eq!(changes("global[1]", &run_file(&pack(&lumps)).unwrap()), ["0 7"]);
}

#[test]
fn start_script_runs_in_place_of_the_new_game_script() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "");
    game.script("bossfight", "");
    let events = game
        .replay(Recording::new().ticks(1).set("start_script", "Boss Fight"))
        .unwrap()
        .events()
        .unwrap();
    assert_eq!(fired(&events), ["0 bossfight"]);
}

fn script_of(cells: &[i32]) -> Vec<u8> {
    let header = [8_i16, 0, 0, 3].into_iter().flat_map(i16::to_le_bytes);
    pack(
        &[(
            "32767.hsz".into(),
            header.chain(cells.iter().flat_map(|cell| cell.to_le_bytes())).collect(),
        )]
        .into(),
    )
}

#[rstest]
#[case("demo.gen", vec![0; 1007], "does not start with the byte 0xFD")]
#[case("demo.t01", vec![], "should hold the tiles of map 1")]
#[case("demo.z00", b"RELD\x01".to_vec(), "is cut short or damaged")]
#[case("demo.hsp", script_of(&[2, 0, 1, 0]), "in script `newgame`, it nests more than")]
#[case("demo.hsp", script_of(&[2, 0, 1, 99]), "in script `newgame`, it refers to cell 99")]
#[case("demo.hsp", script_of(&[2, 4, 0]), "flow statement 4 has 0 arguments")]
fn a_damaged_lump_is_named(#[case] name: &str, #[case] bytes: Vec<u8>, #[case] message: &str) {
    let mut lumps = with_hooks();
    lumps.insert(name.into(), bytes);
    let error = run_file(&pack(&lumps)).unwrap_err();
    assert!(error.message().contains(message) && error.to_string().contains(name), "{error}");
}

#[test]
fn a_file_that_is_cut_short_or_is_no_game_is_refused() {
    let whole = pack(&with_hooks());
    assert!(
        run_file(&whole[..whole.len() - 3]).unwrap_err().message().contains("cut short by 3 bytes")
    );
    assert!(
        run_file(b"[Basic]\r\nName=x").unwrap_err().message().contains("is not an OHRRPGCE game")
    );
    assert!(run_file(b"").unwrap_err().message().contains("is not an OHRRPGCE game"));
}

#[test]
fn the_deepest_script_that_is_allowed_fits_on_the_stack() {
    let mut game = Game::default();
    game.hook(
        general::NEW_GAME,
        "deep",
        &format!("(:= g1 {}1{})", "(+ 1 ".repeat(290), ")".repeat(290)),
    );
    assert_eq!(changes("global[1]", &game.play(1, &[])), ["0 291"]);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn damage_anywhere_never_panics(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..800_usize, any::<u8>()), 1..30)) {
        let mut lumps = crate::demo::village().lumps();
        let names: Vec<String> = lumps.keys().cloned().collect();
        for (name, offset, byte) in edits {
            let lump = lumps.get_mut(name.get(&names)).unwrap();
            let length = lump.len();
            lump[offset % length] = byte;
        }
        if let Err(error) = run_file(&pack(&lumps)) {
            prop_assert!(!error.is_panic(), "{error}");
        }
    }
}
