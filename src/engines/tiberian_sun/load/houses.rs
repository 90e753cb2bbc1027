//! Who is in play: a campaign's `[Houses]`, or a multiplayer lobby.

use foldhash::HashMap;

use super::super::program::{House, Houses, Index};
use super::ini::{Ini, fields};
use crate::{Error, Result};

const STOCK_COUNTRIES: [&str; 4] = ["GDI", "Nod", "Neutral", "Special"];
const START_POSITIONS: usize = 8;
const LOBBY_CREDITS: i64 = 10_000;

pub(super) fn read(map: &Ini<'_>, rules: &Ini<'_>, lobby: Option<&str>) -> Result<Houses> {
    let own: Vec<_> = map.rows("Houses").map(|row| row.value).collect();
    let countries = countries(&own, rules);
    let player = map.get("Basic", "Player");
    let is_campaign = lobby.is_none()
        && !own.is_empty()
        && map.flag("Basic", "MultiplayerOnly") != Some(true)
        && (player.is_some() || position(&own, "Spawn1").is_none());
    let mut houses = Houses {
        list: Vec::new(),
        player: 0,
        is_campaign,
        by_name: Index::default(),
        by_number: HashMap::default(),
    };
    if is_campaign {
        // The game makes a house for the first n countries, whichever the n rows name.
        for name in countries.iter().take(own.len()) {
            let credits = 100 * i64::from(map.int(name, "Credits").unwrap_or(0));
            houses.add(name, credits, false);
        }
    } else {
        seat(&mut houses, &countries, lobby)?;
    }
    for (number, name) in (0..).zip(&countries) {
        if let Some(house) = houses.by_name.get(name) {
            houses.by_number.entry(number).or_insert(house);
        }
    }
    houses.player = player.and_then(|name| houses.by_name.get(name)).unwrap_or(0);
    let player = houses.list[houses.player].name.clone();
    for house in &mut houses.list {
        let mut allies = fields(map.get(&house.name, "Allies").unwrap_or_default());
        house.is_allied_to_player = allies.any(|ally| ally.eq_ignore_ascii_case(&player));
        house.is_human =
            house.name == player || map.flag(&house.name, "PlayerControl") == Some(true);
    }
    Ok(houses)
}

/// The rules' countries, then the map's. Editors copy the rules' countries to the top of a map's
/// list, so a list that has the four stock ones stands in for a rules file that was not given.
fn countries<'a>(own: &[&'a str], rules: &Ini<'a>) -> Vec<&'a str> {
    let repeats_rules = own.starts_with(&STOCK_COUNTRIES[..2])
        && STOCK_COUNTRIES.iter().all(|name| position(own, name).is_some());
    let mut countries: Vec<_> = rules.rows("Houses").map(|row| row.value).collect();
    if countries.is_empty() && !repeats_rules {
        countries.extend(STOCK_COUNTRIES);
    }
    countries.extend(own);
    let (mut seen, mut index) = (Index::default(), 0);
    countries.retain(|name| {
        index += 1;
        seen.add(name, index) == index
    });
    countries
}

/// Gives each start position to a country of the lobby, and adds the two houses that nobody plays.
fn seat(houses: &mut Houses, countries: &[&str], lobby: Option<&str>) -> Result<()> {
    let seats: Vec<_> = match lobby {
        Some(lobby) => lobby.split(',').map(str::trim).collect(),
        None => countries.iter().take(2).copied().cycle().take(START_POSITIONS).collect(),
    };
    let refuse = |why: String| {
        Error::new(format!("setting `houses={}`: {why}", lobby.unwrap_or_default()))
            .help("name a country for each start position, or `-` for nobody: `houses=GDI,-,Nod`")
    };
    if seats.len() > START_POSITIONS || seats.iter().all(|&country| country == "-") {
        return Err(refuse(format!("there must be from 1 to {START_POSITIONS} players")));
    }
    for (seat, country) in (0u8..).zip(seats).filter(|&(_, country)| country != "-") {
        if position(countries, country).is_none() {
            return Err(
                refuse(format!("there is no country {country:?}")).suggest(country, countries)
            );
        }
        let house = houses.add(&format!("Spawn{}", seat + 1), LOBBY_CREDITS, true);
        houses.by_name.add(country, house);
        houses.by_name.add(&format!("<Player @ {}>", char::from(b'A' + seat)), house);
        houses.by_number.extend([50, 4475].map(|first| (first + i32::from(seat), house)));
    }
    for name in &STOCK_COUNTRIES[2..] {
        houses.add(name, 0, false);
    }
    Ok(())
}

fn position(names: &[&str], name: &str) -> Option<usize> {
    names.iter().position(|known| known.eq_ignore_ascii_case(name))
}

impl Houses {
    fn add(&mut self, name: &str, credits: i64, has_start_position: bool) -> usize {
        let house = self.list.len();
        self.by_name.add(name, house);
        self.list.push(House {
            name: name.to_owned(),
            credits,
            has_start_position,
            is_human: false,
            is_allied_to_player: false,
        });
        house
    }

    /// The house that owns a row. `<none>` is the first country.
    pub(super) fn owner(&self, name: &str) -> Option<usize> {
        if name.eq_ignore_ascii_case("<none>") { self.numbered(0) } else { self.by_name.get(name) }
    }
}
