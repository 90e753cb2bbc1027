//! Nothing that a recording or its content says can choose where we write.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::project::{MAP, Project};

/// Every file outside the suite's own folders, with its bytes.
fn outside(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let suite = ["a/b/recordings", "a/b/golden"].map(|folder| project.path(folder));
    let entries = walkdir::WalkDir::new(project.path("")).into_iter();
    let entries = entries.filter_entry(|entry| !suite.iter().any(|own| own == entry.path()));
    let read = |entry: walkdir::DirEntry| {
        (entry.path().to_owned(), std::fs::read(entry.path()).unwrap_or_default())
    };
    entries.map(Result::unwrap).map(read).collect()
}

#[test]
fn paths_slots_and_labels_write_nothing_outside_the_suite() {
    let project = Project::new();
    let absolute = project.path("absolute").display().to_string();
    let map =
        MAP.replace(",Lose,", ",../../../label,").replace(",Scout,", &format!(",{absolute},"));
    project.write("mission.map", map);
    let slots = ["../../slot", "../../mission.map", &absolute, "..\\..\\slot"];
    let inputs = slots.map(|slot| format!("1 save({slot:?})\n1 load({slot:?})\n")).concat();
    project.write(
        "a/b/recordings/slots.play",
        format!("tickproof recording 1\ncontent: ../../../mission.map\nticks: 9\n{inputs}"),
    );
    let before = outside(&project);
    for command in ["bless", "verify", "check", "coverage", "init ../../mission.map --budget 0.02"]
    {
        project.run_in("a/b", command).has(0, &[]);
    }
    assert!(project.read("a/b/golden/slots.trace").contains("../../slot"));
    assert_ne!(std::fs::read_dir(project.path("a/b/recordings/mission")).unwrap().count(), 0);
    assert_eq!(outside(&project), before);
}
