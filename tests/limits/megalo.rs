use crate::project::Project;
use crate::{lines, replay};

#[test]
fn an_include_cycle_is_named() {
    let project = Project::new();
    project.write("a.txt", "include \"sub/b.txt\"");
    project.write("sub/b.txt", "include \"..\\A.TXT\"");
    project.run("lint a.txt").refuses("circular include: a.txt -> b.txt -> a.txt");
}

#[test]
fn a_cycle_through_a_linked_folder_ends() {
    let project = Project::new();
    project.write("a.txt", "include \"again/a.txt\"");
    std::os::unix::fs::symlink(".", project.path("again")).unwrap();
    project.run("lint a.txt").refuses("nested more than 32 deep");
}

#[test]
fn includes_that_double_are_each_read_once() {
    let project = Project::new();
    for depth in 0..30 {
        project
            .write(&format!("{depth}.txt"), lines(2, |_| format!("include \"{}.txt\"", depth + 1)));
    }
    project.write("30.txt", "trigger general action end_round end");
    project.run("replay 0.txt --ticks 1").has(0, &["fire"]);
}

#[test]
fn an_include_of_a_very_long_path_is_missing() {
    replay("a.txt", format!("include \"{}b.txt\"", "a/".repeat(200_000)), 1).refuses("is missing");
}

#[test]
fn source_past_the_size_limit_is_refused() {
    replay("a.txt", vec![b' '; (16 << 20) + 1], 1).refuses("limit of 16 MiB");
}

#[test]
fn loops_within_loops_stop_at_the_limit_of_steps() {
    let (loops, ends) = ("action for_each player\n".repeat(40), "end\n".repeat(41));
    replay("a.txt", format!("trigger general\n{loops}{ends}"), 1).refuses("limit of 5000000 steps");
}

fn chunk(name: &str, length: u32, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &length.to_be_bytes(), &[0, 54, 0, 1], body].concat()
}

#[test]
fn a_chunk_of_a_wild_length_is_refused() {
    for length in [0, u32::MAX] {
        let file = [chunk("_blf", 12, &[]), chunk("mpvr", length, &[0; 64])].concat();
        replay("a.bin", file, 1).refuses("cut short");
    }
}

#[test]
fn a_packed_gametype_cannot_unpack_without_limit() {
    let zeros = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 2 << 20], 1);
    let body = [&[0, 0xff, 0xff, 0xff, 0xff], &zeros[..]].concat();
    let file = [chunk("_blf", 12, &[]), chunk("_cmp", 12 + body.len() as u32, &body)].concat();
    replay("a.bin", file, 1).refuses("damaged");
}
