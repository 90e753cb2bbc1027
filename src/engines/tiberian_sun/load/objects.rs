//! Object types, the objects that a map places, and its tagged cells.

use std::collections::BTreeMap;

use super::super::program::{FULL_HEALTH, Kind, ObjectType, Placed};
use super::ini::{atoi, fields};
use super::{Loader, is_none, unpack_cell};

/// Each kind's section of rows, its list of types, and the field that holds a row's tag,
/// in the order in which the game reads the rows.
const KINDS: [(Kind, &str, &str, usize); 4] = [
    (Kind::Vehicle, "Units", "VehicleTypes", 7),
    (Kind::Aircraft, "Aircraft", "AircraftTypes", 7),
    (Kind::Infantry, "Infantry", "InfantryTypes", 8),
    (Kind::Building, "Structures", "BuildingTypes", 6),
];

/// A task force does not say what kind its members are. These cover the stock game when there
/// is no rules file; a type that nothing else explains is taken for a vehicle.
const STOCK_AIRCRAFT: [&str; 7] = ["ORCAB", "DSHP", "DPOD", "SCRIN", "APACHE", "ORCA", "TRNSPORT"];
const STOCK_TRANSPORT_AIRCRAFT: &str = "ORCATRAN";
const STOCK_INFANTRY: [&str; 26] = [
    "E1", "E2", "E3", "MEDIC", "WEEDGUY", "ENGINEER", "CYBORG", "CYC2", "JUMPJET", "UMAGON",
    "GHOST", "MHIJACK", "SLAV", "CHAMSPY", "MUTANT", "MWMN", "MUTANT3", "TRATOS", "OXANNA",
    "DOGGIE", "CTECH", "CIV1", "CIV2", "CIV3", "CIV4", "CIV5",
];

impl Loader<'_> {
    pub(super) fn types(&mut self) {
        let (map, rules) = (self.map, self.rules);
        for (kind, _, list, _) in KINDS {
            let first = self.program.types.len();
            for row in rules.rows(list).chain(map.rows(list)) {
                let next = self.program.types.len();
                if self.object_type(row.value, kind) == next && self.program.rules.has_rules_file {
                    self.program.types[next].number = i32::try_from(next - first).ok();
                }
            }
        }
        for (kind, section, ..) in KINDS {
            for name in map.rows(section).filter_map(|row| fields(row.value).nth(1)) {
                self.object_type(name, kind);
            }
        }
    }

    /// The type of a task force's member.
    pub(super) fn member_type(&mut self, name: &str) -> usize {
        let is = |known: &&str| known.eq_ignore_ascii_case(name);
        let kind = if STOCK_AIRCRAFT.iter().any(is) || is(&STOCK_TRANSPORT_AIRCRAFT) {
            Kind::Aircraft
        } else if STOCK_INFANTRY.iter().any(is) {
            Kind::Infantry
        } else {
            Kind::Vehicle
        };
        self.object_type(name, kind)
    }

    /// Finds a type, or makes it of this kind.
    fn object_type(&mut self, name: &str, kind: Kind) -> usize {
        let next = self.program.types.len();
        let index = self.program.names.types.add(name, next);
        if index == next {
            let source =
                |key| [self.map, self.rules].into_iter().find(|i| i.get(name, key).is_some());
            // A rules file that leaves a key out means its default.
            let otherwise = self.rules.has(name).then_some(false);
            let factory = source("Factory").and_then(|ini| ini.get(name, "Factory"));
            let seats = source("Passengers").and_then(|ini| ini.int(name, "Passengers"));
            let insignificant = source("Insignificant").and_then(|i| i.flag(name, "Insignificant"));
            self.program.types.push(ObjectType {
                name: name.to_owned(),
                kind,
                number: None,
                is_insignificant: insignificant == Some(true),
                is_factory: factory.map(|makes| !is_none(makes)).or(otherwise),
                is_transport: seats.map(|seats| seats > 0).or(otherwise),
            });
        }
        index
    }

    fn has_wide_cells(&self) -> bool {
        self.map.int("Basic", "NewINIFormat").unwrap_or(0) >= 4
    }

    pub(super) fn cells(&mut self) {
        let width = if self.has_wide_cells() { 1000 } else { 128 };
        let mut cells = BTreeMap::new();
        let mut missing = std::collections::BTreeSet::new();
        for row in self.map.rows("CellTags").filter(|row| !is_none(row.value)) {
            let cell = unpack_cell(atoi(row.key), width);
            match self.tag_ids.get(row.value) {
                Some(tag) if !cells.contains_key(&cell) => {
                    cells.insert(cell, tag);
                    self.share(tag);
                }
                None if missing.insert(row.value) => {
                    self.dangling(row.value, row.line, "a cell", "tag", row.value);
                }
                _ => {}
            }
        }
        self.program.cells = cells.into_iter().collect();
        for (index, &(_, tag)) in self.program.cells.iter().enumerate() {
            self.program.tags[tag].cells.push(index);
        }
    }

    pub(super) fn objects(&mut self) {
        let is_wide = self.has_wide_cells();
        for (kind, section, _, tag_field) in KINDS {
            for row in self.map.rows(section) {
                let fields: Vec<_> = fields(row.value).collect();
                let number = |index: usize| fields.get(index).map_or(0, |field| atoi(field));
                let [owner, name, ..] = fields[..] else { continue };
                let Some(house) = self.program.houses.by_name.get(owner) else { continue };
                let named = fields.get(tag_field - usize::from(!is_wide)).filter(|id| !is_none(id));
                let tag = named.and_then(|name| self.program.names.tags.get(name));
                match (tag, named) {
                    (Some(tag), _) => {
                        self.share(tag);
                        self.program.tags[tag].objects.push(self.program.objects.len());
                    }
                    (None, Some(id)) => {
                        self.dangling(id, row.line, &format!("a {name}"), "tag", id)
                    }
                    (None, None) => {}
                }
                let placed = Placed {
                    object_type: self.object_type(name, kind),
                    house,
                    health: number(2).clamp(1, FULL_HEALTH.into()) as u16,
                    cell: if is_wide {
                        (number(3), number(4))
                    } else {
                        unpack_cell(number(3), 128)
                    },
                    tag,
                };
                self.program.objects.push(placed);
            }
        }
    }
}
