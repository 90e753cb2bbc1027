use rstest::rstest;

use crate::builder::{Game, pack};
use crate::project::Project;
use crate::replay;

const NEW_GAME: usize = 41;

/// Leaves a string 0 of 1 MiB.
const LONG_STRING: &str = r#""x" (for l0 1 20 1 (do (#215 0 0)))"#;

fn with_script(source: &str) -> Vec<u8> {
    let mut game = Game::default();
    game.hook(NEW_GAME, "wild", source);
    pack(&game.lumps())
}

fn with_lump(name: &str, bytes: Vec<u8>) -> Vec<u8> {
    let mut lumps = Game::default().lumps();
    lumps.insert(name.into(), bytes);
    pack(&lumps)
}

#[rstest]
#[case::compares("(#214 1 0)", "(#229 0 1)")]
#[case::searches("(#212 1 33)", "(#238 0 1 1)")]
#[case::deletes("", "(#217 0 1) (#212 0 33)")]
#[case::reads_a_slice("(:= l1 (#421)) (#422 l1 0)", "(#530 1 l1)")]
#[case::counts_slices("(for l0 1 50000 1 (do (#364)))", "(#436 (#360))")]
#[case::names_a_menu_item("(:= l1 (#279)) (for l0 1 9000 1 (do (:= l2 (#283 l1))))", "(#286 l2 5)")]
fn an_endless_loop_of_costly_commands_is_stopped(#[case] first: &str, #[case] body: &str) {
    let script = format!("{LONG_STRING} {first} (while 1 (do {body}))");
    replay("a.rpg", with_script(&script), 2).refuses("steps in one tick without waiting");
}

#[rstest]
#[case::arrays("", "(#730 (#364) 1000000) (wait 1)")]
#[case::copied_arrays("(:= l1 (#364)) (#730 l1 1000000)", "(#740 (#652 l1 0) 0 1)")]
#[case::copied_texts("(:= l1 (#421)) (#422 l1 0)", "(#345 l1)")]
#[case::expanded_texts(
    r#"(#214 1 0) "${S1}" (for l0 1 5000 1 (do (#422 (#421) 0)))"#,
    "(#704 (#360) 0)"
)]
fn scripts_cannot_fill_memory(#[case] first: &str, #[case] body: &str) {
    let script = format!("{LONG_STRING} {first} (while 1 (do {body}))");
    replay("a.rpg", with_script(&script), 2000).refuses("limit of 128 MiB");
}

#[test]
fn a_lump_of_a_wild_length_is_refused() {
    let file = [with_script(""), b"late.bin\0\xff\xff\xff\xff".to_vec()].concat();
    replay("a.rpg", file, 1).refuses("cut short by 4294967295 bytes");
}

#[test]
fn a_lump_past_the_size_limit_is_not_read() {
    let project = Project::new();
    let start = [with_script(""), b"demo.say\0\0\x80\0\0".to_vec()].concat();
    project.write("a.rpg", &start);
    let file = std::fs::File::options().write(true).open(project.path("a.rpg")).unwrap();
    file.set_len(start.len() as u64 + (1 << 31)).unwrap();
    project.run("lint a.rpg").refuses("limit of 256 MiB");
}

const NAMES: [&str; 7] = ["zones", "zone", "extravec", "children", "extra", "rows", "y"];

/// A node of a RELOAD document, with at most 8,191 children.
fn node(name: &str, value: i32, children: &[Vec<u8>]) -> Vec<u8> {
    let name = NAMES.iter().position(|known| *known == name).unwrap() as u8 + 1;
    let count = [children.len() as u8 & 0x3f | 0x80, (children.len() >> 6) as u8];
    [&[0, 0, 0, 0, name, 3], &value.to_le_bytes()[..], &count, &children.concat()].concat()
}

fn document(root: Vec<u8>) -> Vec<u8> {
    let names = NAMES.map(|name| [&[name.len() as u8], name.as_bytes()].concat()).concat();
    let names_at = (13 + root.len() as u32).to_le_bytes();
    [b"RELD\x01\x0d\0\0\0", &names_at[..], &root, &[NAMES.len() as u8], &names].concat()
}

#[test]
fn a_few_bytes_cannot_ask_for_endless_arrays() {
    let owners = |array| {
        Vec::from_iter((1..5000).map(|id| node("zone", id, &[node(array, 1_000_000, &[])])))
    };
    for (lump, list, array) in
        [("demo.z00", "zones", "extravec"), ("slicetree_0_0.reld", "children", "extra")]
    {
        let bytes = document(node("y", 0, &[node(list, 0, &owners(array))]));
        replay("a.rpg", with_lump(lump, bytes), 1).refuses("limit of 128 MiB");
    }
}

#[test]
fn a_deeply_nested_document_is_refused() {
    let opening = node("y", 0, &[Vec::new()]);
    let bytes = document([opening.repeat(100_000), node("y", 0, &[])].concat());
    replay("a.rpg", with_lump("general.reld", bytes), 1).refuses("damaged");
}

#[test]
fn an_ohrkey_that_ends_past_the_last_tick_is_refused() {
    let project = Project::new();
    project.write("a.rpg", with_script(""));
    let header = [b"OHRRPGCEkeys\x04\0\0\0", &[0; 8][..]].concat();
    project.write("a.ohrkey", [&header, &i32::MAX.to_le_bytes()[..], &[55, 1, 28, 3, 0]].concat());
    project.run("convert a.ohrkey a.play --content a.rpg").refuses("over the limit");
}
