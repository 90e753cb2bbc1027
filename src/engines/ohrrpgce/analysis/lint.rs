//! Trigger fields that cannot work.

use crate::Finding;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::fields::Field;
use crate::engines::ohrrpgce::script::Target;

pub fn findings(game: &Game) -> Vec<Finding> {
    let finding = |field: &Field| {
        let trigger = field.trigger;
        let (rule, message) = match game.scripts.resolve(trigger) {
            Target::Script(_) => return None,
            Target::Deleted(name) => (
                "deleted-script",
                format!(
                    "this field names the script `{name}`, which was not among the scripts last imported"
                ),
            ),
            Target::Missing(id) => (
                "missing-script",
                format!("this field names script number {id}, and the game has no such script"),
            ),
        };
        Some(Finding {
            rule,
            subject: game.scripts.subject(trigger),
            message,
            fix: "import the script again, or choose another (or none) for the field in the editor"
                .into(),
            location: Some(game.locate(field)),
            dead: true,
        })
    };
    game.fields.iter().filter_map(finding).collect()
}
