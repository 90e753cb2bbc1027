//! The inputs that make one event pass.

use super::super::events::{self, CELL, Event, OBJECT, Test};
use super::super::input::{Input, Name, Objects, Place, Product};
use super::super::machine::Game;
use super::super::program::{FULL_HEALTH, Kind, Program, TriggerType};

/// No plan builds and destroys more objects than this for one event.
const LOSSES_MAX: usize = 10_000;

/// Ways to make things happen, each a short run of inputs, best first.
pub(super) type Ways = Vec<Vec<Input>>;

/// Offers a momentary event to the holders of a tag instance. With no event, any offer will do.
pub(super) fn offer(program: &Program, game: &Game, tag: usize, event: Option<&Event>) -> Ways {
    let instance = &game.tags[tag];
    let tag_type = &program.tags[instance.definition];
    let holders = game.holders(program, tag);
    let has_cells = instance.team.is_none()
        && tag_type.cells.iter().any(|&cell| game.tag_in_cell(program, cell).is_some());
    // A semi-persistent tag fires on its last attachment.
    let all = !instance.can_fire(program);
    let house = event
        .filter(|event| event.names_house())
        .and_then(|event| program.houses.numbered(event.number));
    let house = house.map(|house| program.houses.list[house].name.clone());
    let place =
        Place { tag: Some(tag_type.id.clone()), house: house.clone(), all, ..Place::default() };
    let objects = Objects { tag: Some(tag_type.id.clone()), by: house, all, ..Objects::default() };
    let mut ways = Vec::new();
    if has_cells && event.is_none_or(|event| event.has(CELL)) {
        ways.push(vec![match event.map(|event| event.id) {
            Some(events::BRIDGE_DESTROYED) => Input::DestroyBridge(place),
            Some(events::ZONE_ENTRY) => Input::EnterZone(place),
            _ => Input::Enter(place),
        }]);
    }
    if !holders.is_empty() && event.is_none_or(|event| event.has(OBJECT)) {
        let is_hurt = holders.iter().any(|&holder| game.objects[holder].health < FULL_HEALTH);
        ways.extend(to_objects(event, objects, is_hurt));
    }
    ways
}

fn to_objects(event: Option<&Event>, objects: Objects, is_hurt: bool) -> Ways {
    use events::*;
    let damage = |health| {
        let repair = Input::Repair(Objects { all: true, ..objects.clone() });
        let blow = Input::Damage(Objects { health, ..objects.clone() });
        vec![is_hurt.then_some(repair).into_iter().chain([blow]).collect()]
    };
    let inputs: &[fn(Objects) -> Input] = match event.map_or(SELECTED, |event| event.id) {
        FIRST_DAMAGED | FIRST_DAMAGED_IN_COMBAT => return damage(None),
        HALF_HEALTH | HALF_HEALTH_IN_COMBAT => return damage(Some(40)),
        QUARTER_HEALTH | QUARTER_HEALTH_IN_COMBAT => return damage(Some(20)),
        NEAR_WAYPOINT => {
            return vec![vec![Input::Move(Objects {
                waypoint: event.map(|event| event.number),
                ..objects
            })]];
        }
        ENTERED => &[Input::Infiltrate, Input::Capture],
        DISCOVERED => &[Input::Discover, Input::Destroy],
        ATTACKED | ATTACKED_BY => &[Input::Damage],
        DESTROYED_BY_HOUSE => &[Input::Destroy],
        DESTROYED | DESTROYED_NOT_INFILTRATING => &[Input::Destroy, Input::Capture],
        SPOTLIGHT | SPOTLIGHT_REPEATING => &[Input::Spotlight],
        CRATE => &[Input::CollectCrate],
        PARALYZED => &[Input::Paralyze],
        LIMPED => &[Input::Limpet],
        _ => &[Input::Select, Input::Damage],
    };
    inputs.iter().map(|input| vec![input(objects.clone())]).collect()
}

/// Brings a house to the state that an event tests.
pub(super) fn change_house(
    program: &Program,
    game: &Game,
    trigger: &TriggerType,
    event: &Event,
) -> Ways {
    let Some(index) = program.house_of(trigger, event) else { return Vec::new() };
    let (tally, house) = (&game.houses[index], Some(program.houses.list[index].name.clone()));
    let owned = Objects { house: house.clone(), ..Objects::default() };
    let owns = |kind| {
        game.living()
            .filter(|(_, o)| o.house == index && o.kind == kind && !o.is_insignificant(program))
            .count()
    };
    let destroy = |kind, count: Option<usize>| {
        Input::Destroy(Objects { kind, count, all: count.is_none(), ..owned.clone() })
    };
    let destroy_all = |kinds: &[Kind]| {
        kinds
            .iter()
            .filter(|&&kind| owns(kind) > 0)
            .map(|&kind| destroy(Some(kind), None))
            .collect()
    };
    let build = |kind, number, count| {
        let mut product = Product { house: house.clone(), count, ..Product::default() };
        *match kind {
            Kind::Building => &mut product.building,
            Kind::Vehicle => &mut product.unit,
            Kind::Infantry => &mut product.infantry,
            Kind::Aircraft => &mut product.aircraft,
        } = Some(Name::Number(number));
        Input::Build(product)
    };
    // A house that has too few to lose builds more first.
    let lose = |kind, lost: i64| {
        let count = usize::try_from(i64::from(event.number) - lost).unwrap_or(1);
        if count > LOSSES_MAX {
            return Vec::new();
        }
        let lacking = count.checked_sub(owns(kind)).filter(|&lacking| lacking > 0);
        let mut ways: Ways =
            vec![lacking.map(|lacking| build(kind, 0, Some(lacking))).into_iter().collect()];
        ways.push(vec![build(kind, 0, Some(count + 1))]);
        ways.iter_mut().for_each(|way| way.push(destroy(Some(kind), Some(count))));
        ways
    };
    let amount = event.number.max(0).cast_unsigned();
    vec![match event.test {
        Test::NoUnits => destroy_all(&[Kind::Infantry, Kind::Vehicle]),
        Test::NoBuildings | Test::NoFactories => destroy_all(&[Kind::Building]),
        Test::NothingLeft => vec![destroy(None, None)],
        Test::BuildingsLost => return lose(Kind::Building, tally.buildings_lost),
        Test::UnitsLost => {
            return [Kind::Infantry, Kind::Vehicle]
                .into_iter()
                .flat_map(|kind| lose(kind, tally.units_lost))
                .collect();
        }
        Test::HouseDiscovered if game.owned_by(index).is_empty() => {
            vec![build(Kind::Infantry, 0, None), Input::Discover(owned)]
        }
        Test::HouseDiscovered => vec![Input::Discover(owned)],
        Test::LowPower => vec![Input::Power { house, low: true }],
        Test::CreditsAtLeast | Test::CreditsAtMost => vec![Input::Credits { house, amount }],
        Test::Built(kind) => vec![build(kind, event.number, None)],
        Test::BuildingExists => vec![build(Kind::Building, event.number, None)],
        _ => return Vec::new(),
    }]
}
