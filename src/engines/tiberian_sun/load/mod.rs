//! Reads a map, in the game's order, into a [`Program`].

mod houses;
mod ini;
mod layout;
mod objects;
mod teams;
mod triggers;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ini::{Ini, atoi, fields};

use super::program::{Cell, Index, Layout, Names, Program, Rules, SECOND, Variable};
use crate::{Error, Files, Finding, Result};

/// The files and settings that decide what a mission loads as.
pub(super) struct Sources<'a> {
    pub map: &'a Path,
    pub rules: Option<PathBuf>,
    /// AI.INI and AIFS.INI, whose teams are numbered before the map's.
    pub ai: Vec<PathBuf>,
    pub lobby: Option<String>,
}

/// The sections that triggers depend on.
const SECTIONS: [&str; 15] = [
    "Triggers",
    "Events",
    "Actions",
    "Tags",
    "CellTags",
    "VariableNames",
    "Basic",
    "Houses",
    "Waypoints",
    "TeamTypes",
    "Structures",
    "Units",
    "Infantry",
    "Aircraft",
    "Map",
];

struct Loader<'a> {
    map: &'a Ini<'a>,
    rules: &'a Ini<'a>,
    ai: &'a [Ini<'a>],
    program: Program,
    /// Tags by id alone, which is how cells, teams and actions name them.
    tag_ids: Index,
    /// Tag types in the order of first mention, which is the order of the lists.
    mentioned: Vec<usize>,
}

pub(super) fn load(files: &Files, sources: &Sources<'_>) -> Result<Program> {
    let read = |file: &Path| Ok(encoding_rs::UTF_8.decode(&files.read(file)?).0.replace('\r', ""));
    let map = read(sources.map)?;
    let rules = sources.rules.as_deref().map(read).transpose()?;
    let ai = sources.ai.iter().map(|file| read(file)).collect::<Result<Vec<String>>>()?;
    let map = &Ini::parse(&map);
    let ai: Vec<_> = ai.iter().map(|text| Ini::parse(text)).collect();
    let has_rules_file = rules.is_some();
    let rules = &Ini::parse(rules.as_deref().unwrap_or_default());
    if !SECTIONS.iter().any(|name| map.has(name) || map.misspelling_of(name).is_some()) {
        return Err(Error::in_file(sources.map, "this is not a Tiberian Sun map")
            .help("it has no [Basic], [Map] or [Triggers] section; lines must end in LF or CRLF"));
    }
    if let Some(file) = sources.rules.as_ref().filter(|_| !rules.has("BuildingTypes")) {
        return Err(Error::in_file(file, "this is not a rules file: it has no [BuildingTypes]"));
    }
    let program = Program {
        file: sources.map.into(),
        houses: houses::read(map, rules, sources.lobby.as_deref())?,
        triggers: Vec::new(),
        tags: Vec::new(),
        teams: Vec::new(),
        types: Vec::new(),
        objects: Vec::new(),
        cells: Vec::new(),
        waypoints: waypoints(map),
        variable_names: vec![None; Variable::COUNT],
        variables_at_start: 0,
        rules: read_rules(map, rules, has_rules_file),
        layout: Layout::default(),
        names: Names::default(),
        is_overlay: map.get("INISystem", "BasedOn").is_some(),
        counts: Vec::new(),
        flaws: Vec::new(),
        analysis: OnceLock::new(),
    };
    let (tag_ids, mentioned) = Default::default();
    let mut loader = Loader { map, rules, ai: &ai, program, tag_ids, mentioned };
    loader.variables();
    loader.declare_tags();
    loader.types();
    loader.teams()?;
    loader.triggers()?;
    loader.tags()?;
    loader.cells();
    loader.objects();
    loader.layout();
    loader.misspelt_sections();
    loader.count();
    Ok(loader.program)
}

impl Loader<'_> {
    fn variables(&mut self) {
        let sources: [(_, fn(i32) -> _); 2] =
            [(self.map, Variable::local), (self.rules, Variable::global)];
        for (ini, numbered) in sources {
            for row in ini.rows("VariableNames").take(50) {
                let Some(variable) = numbered(atoi(row.key)) else { continue };
                let mut fields = fields(row.value);
                self.program.variable_names[variable.0] = fields.next().map(str::to_owned);
                if !variable.is_global() && fields.next().is_some_and(|value| atoi(value) != 0) {
                    self.program.variables_at_start |= variable.bit();
                }
            }
        }
    }

    fn misspelt_sections(&mut self) {
        for name in SECTIONS {
            if let Some((line, found)) = self.map.misspelling_of(name) {
                let message = format!("the game never reads [{found}]: section names are exact");
                self.flaw("misspelt-section", name, line, message, format!("write [{name}]"));
            }
        }
    }

    fn count(&mut self) {
        let rows = |section| self.map.rows(section).count();
        let triggers = &self.program.triggers;
        let events = || triggers.iter().flat_map(|trigger| &trigger.events);
        let actions = || triggers.iter().flat_map(|trigger| &trigger.actions);
        let effects = actions().filter(|action| action.op == super::actions::Op::Effect).count();
        self.program.counts = vec![
            ("triggers", rows("Triggers")),
            ("tags", rows("Tags")),
            ("cell_tags", rows("CellTags")),
            ("events", events().count()),
            ("actions", actions().count()),
            ("actions_modelled", actions().count() - effects),
            ("actions_traced_only", effects),
            ("local_variables", rows("VariableNames")),
            ("team_types", rows("TeamTypes")),
            ("waypoints", rows("Waypoints")),
            ("houses_in_play", self.program.houses.list.len()),
            ("objects", self.program.objects.len()),
        ];
    }

    fn flaw(&mut self, rule: &'static str, subject: &str, line: u32, message: String, fix: String) {
        let (subject, location) = (subject.to_owned(), Some(self.program.at(line)));
        self.program.flaws.push(Finding { rule, subject, message, fix, location, dead: false });
    }

    /// Notes that `who` names a trigger, tag or team that the map does not define.
    fn dangling(&mut self, subject: &str, line: u32, who: &str, what: &str, id: &str) {
        if self.program.is_overlay {
            return;
        }
        let message = format!("{who} names the {what} {id}, which does not exist");
        let fix = format!("name an existing {what}, or remove the reference");
        self.flaw("dangling-reference", subject, line, message, fix);
    }
}

/// Whether a field stands for nothing, as editors write it.
fn is_none(field: &str) -> bool {
    field.eq_ignore_ascii_case("<none>") || field.eq_ignore_ascii_case("none")
}

fn unpack_cell(number: i32, width: i32) -> Cell {
    (number % width, number / width)
}

fn waypoints(map: &Ini<'_>) -> BTreeMap<i32, Cell> {
    let placed = map.rows("Waypoints").filter_map(|row| {
        let cell = map.int("Waypoints", row.key).filter(|&cell| cell > 0)?;
        Some((row.key.parse().ok()?, unpack_cell(cell, 1000)))
    });
    placed.collect()
}

/// The defaults are those of the rules that CnCNet ships.
fn read_rules(map: &Ini<'_>, rules: &Ini<'_>, has_rules_file: bool) -> Rules {
    let figure = |key: &str, default: f64| {
        let places =
            [map, rules].into_iter().flat_map(|ini| [(ini, "General"), (ini, "AudioVisual")]);
        places.into_iter().find_map(|(ini, section)| ini.float(section, key)).unwrap_or(default)
    };
    let light = map.float("Lighting", "Ambient").unwrap_or(1.0);
    Rules {
        has_rules_file,
        inherits_timer: map.flag("Basic", "TimerInherit").unwrap_or(false),
        verdict_delay: minutes(figure("SavourDelay", 0.1)),
        near_cells: figure("ComesNearWaypointDistance", 5.0 * 256.0) / 256.0,
        red_health: figure("ConditionRed", 0.25),
        light: percent(light),
        storm_light: percent(map.float("Lighting", "IonAmbient").unwrap_or(light)),
        storm_warning: SECOND * i64::from(figure("IonStormWarning", 31.0) as i32),
        light_step: percent(figure("AmbientChangeStep", 0.1)),
        light_rate: minutes(figure("AmbientChangeRate", 0.2)),
    }
}

/// A fraction as a whole percentage, cut short as the game cuts it.
pub(super) fn percent(fraction: f64) -> i32 {
    (100.0 * fraction) as i32
}

/// Game minutes as whole frames.
pub(super) fn minutes(minutes: f64) -> i64 {
    ((900.0 * minutes) as i32).into()
}
