//! Triggers as readable text.

use std::fmt::Write;

use super::actions::{Action, Parameter, Target};
use super::events::{ELAPSED, Event, Test};
use super::program::{Kind, Persistence, Program, TagType, TriggerType, Variable};

impl Program {
    /// `local[3] "Bridge down"`.
    pub fn variable(&self, variable: Variable) -> String {
        match &self.variable_names[variable.0] {
            Some(name) => format!("{} \"{name}\"", variable.subject()),
            None => variable.subject().to_owned(),
        }
    }

    fn house(&self, number: i32) -> String {
        match self.houses.numbered(number) {
            Some(house) => self.houses.list[house].name.clone(),
            None => format!("house {number}"),
        }
    }

    fn object_type(&self, kind: Kind, number: i32) -> String {
        let known =
            self.types.iter().find(|known| known.kind == kind && known.number == Some(number));
        known.map_or_else(|| format!("type {number}"), |known| known.name.clone())
    }

    /// One event, as a statement that is true when it passes.
    pub fn condition(&self, trigger: &TriggerType, event: &Event) -> String {
        let (name, number, owner) = (event.name(), event.number, &trigger.owner_name);
        match (event.test, event.variable()) {
            (_, Some((variable, true))) => format!("{} is set", self.variable(variable)),
            (_, Some((variable, false))) => format!("{} is clear", self.variable(variable)),
            _ if !event.is_known() => format!("{name} {}", event.id),
            (Test::Never | Test::Always | Test::Offer | Test::TimerExpired, _) => name.to_owned(),
            (Test::OfferOfHouse, _) if number == -1 => format!("{name} anyone"),
            (Test::OfferOfHouse | Test::OfferByHouse, _) => {
                format!("{name} {}", self.house(number))
            }
            _ if event.names_house() => format!("{}: {name}", self.house(number)),
            (Test::OfferOfTeam, _) => match event.team {
                Some(team) => format!("team {} {name}", self.teams[team]),
                None => format!("an unknown team {name}"),
            },
            (Test::Countdown, _) if event.id == ELAPSED => format!("{number} s elapsed"),
            (Test::Countdown, _) => format!("about {number} s elapsed"),
            (Test::ScenarioTime, _) => format!("{number} s into the mission"),
            (Test::Built(kind), _) => format!("{owner}: {name} {}", self.object_type(kind, number)),
            (Test::BuildingExists, _) => {
                format!("{owner}: {name}, {}", self.object_type(Kind::Building, number))
            }
            (Test::NoFactories, _) => format!("{owner}: {name}"),
            _ if event.is_about_a_house() => format!("{owner}: {name} {number}"),
            _ => format!("{name} {number}"),
        }
    }

    pub fn conditions(&self, trigger: &TriggerType) -> String {
        let conditions = trigger.events.iter().map(|event| self.condition(trigger, event));
        conditions.collect::<Vec<_>>().join(" and ")
    }

    fn action(&self, action: &Action) -> String {
        let [x, y, width, height] = action.rectangle;
        let parameters =
            action.parameters().iter().map(|parameter| match (*parameter, &action.target) {
                _ if let Some((variable, _)) = action.writes() => self.variable(variable),
                (Parameter::Number(name), _) => format!("{name} {}", action.number),
                (Parameter::Thousandths, _) => format!("{:.3}", action.float()),
                (Parameter::House, _) => self.house(action.number),
                (Parameter::Waypoint, _) => format!("waypoint {}", action.waypoint),
                (Parameter::X(name), _) => format!("{name} {x}"),
                (Parameter::Y(name), _) => format!("{name} {y}"),
                (Parameter::Rectangle, _) => format!("{width} by {height} at {x}, {y}"),
                (_, &Target::Team(team)) => self.teams[team].to_string(),
                (_, &Target::Trigger(trigger)) => self.triggers[trigger].to_string(),
                (_, &Target::Tag(tag)) => self.tags[tag].to_string(),
                (_, Target::Missing(id)) => format!("{id} (not in the map)"),
                (_, Target::None) => "nothing".to_owned(),
            });
        let (name, parameters) = (action.name(), parameters.collect::<Vec<_>>().join(", "));
        format!("{name} {parameters}").trim_end().to_owned()
    }

    fn placement(&self, tag: &TagType) -> String {
        let persistence = match tag.persistence {
            Persistence::Volatile => "volatile",
            Persistence::Semi => "semi-persistent",
            Persistence::Persistent => "persistent",
            Persistence::Invalid => "of no valid persistence",
        };
        let mut text = format!("{tag} ({}), {persistence}", tag.id);
        for (holders, what) in
            [(&tag.objects, "object"), (&tag.cells, "cell"), (&tag.teams, "team type")]
        {
            let _ = match holders.len() {
                0 => Ok(()),
                1 => write!(text, ", on 1 {what}"),
                count => write!(text, ", on {count} {what}s"),
            };
        }
        text
    }

    /// A trigger's tags, events and actions, one to a line.
    pub fn listing(&self, trigger: &TriggerType) -> String {
        let mut lines: Vec<_> = trigger
            .tags
            .iter()
            .map(|&tag| format!("tag  {}", self.placement(&self.tags[tag])))
            .collect();
        if !trigger.starts_enabled {
            lines.push("starts disabled".into());
        }
        let levels = ["easy", "normal", "hard"].into_iter().zip(trigger.difficulties);
        lines.extend(
            levels.filter(|&(_, is_on)| !is_on).map(|(level, _)| format!("off on {level}")),
        );
        lines.extend(
            trigger.events.iter().map(|event| format!("when {}", self.condition(trigger, event))),
        );
        lines.extend(trigger.actions.iter().map(|action| format!("do   {}", self.action(action))));
        lines.join("\n")
    }

    /// Why a trigger has never existed in the running game.
    pub fn why_no_instance(&self, trigger: &TriggerType) -> String {
        let mut tags = trigger.tags.iter().map(|&tag| &self.tags[tag]);
        let on_team = tags.clone().find_map(|tag| Some((tag, *tag.teams.first()?)));
        match (trigger.owner, on_team, tags.next()) {
            (None, ..) => {
                format!("its owner {} is not in play, so the game deletes it", trigger.owner_name)
            }
            (_, Some((tag, team)), _) => {
                format!(
                    "its tag {tag} comes with team {}, which had not been created",
                    self.teams[team]
                )
            }
            (.., Some(tag)) => format!(
                "its tag {tag} is on no object, cell or team, and none of its events joins a list"
            ),
            (.., None) => "it is in no tag".to_owned(),
        }
    }
}
