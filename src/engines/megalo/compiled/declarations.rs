//! Decodes what a script declares, and makes up the names that a compiled gametype does not store.

use super::Decoder;
use crate::Result;
use crate::engines::megalo::program::reference::numbered_variable;
use crate::engines::megalo::program::version::{FILTERS_MAX, STATS_MAX, WIDGETS_MAX};
use crate::engines::megalo::program::words::{OBJECT_TYPES, TEAMS, Wire};
use crate::engines::megalo::program::{
    Base, Filter, Program, Ref, Scope, Type, UserOption, Variable, layout,
};

/// How many of each thing the script uses. Community tools let it use more than it declares.
#[derive(Default)]
pub struct Used {
    variables: [[usize; 5]; 4],
    filters: usize,
    traits: usize,
    widgets: usize,
    stats: usize,
    options: usize,
}

fn note(count: &mut usize, stem: &str, index: usize) -> String {
    *count = (*count).max(index + 1);
    format!("{stem}{index}")
}

impl Used {
    pub fn variable(&mut self, scope: Scope, ty: Type, index: usize) -> String {
        let count = &mut self.variables[scope as usize][ty as usize];
        *count = (*count).max(index + 1);
        numbered_variable(scope, ty, index)
    }

    pub fn filter(&mut self, index: usize) -> String {
        note(&mut self.filters, "filter", index)
    }

    pub fn traits(&mut self, index: usize) -> String {
        note(&mut self.traits, "traits", index)
    }

    pub fn widget(&mut self, index: usize) -> String {
        note(&mut self.widgets, "widget", index)
    }

    pub fn stat(&mut self, index: usize) -> String {
        note(&mut self.stats, "stat", index)
    }

    pub fn option(&mut self, index: usize) -> usize {
        self.options = self.options.max(index + 1);
        index
    }

    /// Declares, as blanks, whatever is used and not declared.
    pub fn complete(&mut self, program: &mut Program) {
        for (scope, ty) in Scope::ALL.into_iter().flat_map(|scope| Type::ALL.map(|ty| (scope, ty)))
        {
            let variables = program.variables_mut(scope, ty);
            for index in variables.len()..self.variables[scope as usize][ty as usize] {
                let name = numbered_variable(scope, ty, index).into();
                variables.push(Variable {
                    name,
                    networked: ty == Type::Timer,
                    initial: Ref::blank(ty),
                });
            }
        }
        for index in program.filters.len()..self.filters {
            let name = self.filter(index);
            program.filters.push(Filter {
                label: Some(name.as_str().into()),
                name: name.into(),
                ..Filter::default()
            });
        }
        for index in program.options.user.len()..self.options {
            let name = Base::Option(index).plain_name().into();
            program.options.user.push(UserOption { name, ..UserOption::default() });
        }
        program
            .traits
            .extend((program.traits.len()..self.traits).map(|index| self.traits(index).into()));
        program.widgets = (0..self.widgets).map(|index| self.widget(index).into()).collect();
        program.stats = (0..self.stats).map(|index| self.stat(index).into()).collect();
    }
}

impl Decoder<'_> {
    pub(super) fn declarations(&mut self) -> Result<()> {
        for index in 0..self.bits.count(3, STATS_MAX, "stats")? {
            self.used.stat(index);
            self.bits.skip(7 + 2 + 2 + 1)?;
        }
        let count_widths = [[4, 4, 4, 4, 5], [4, 3, 3, 3, 3], [4, 3, 2, 3, 3], [4, 3, 3, 3, 3]];
        for (scope, widths) in Scope::ALL.into_iter().zip(count_widths) {
            for (ty, width) in Type::ALL.into_iter().zip(widths) {
                let what = format!("{} {} variables", scope.name(), ty.name());
                for index in
                    0..self.bits.count(width, self.program.version.slots(scope, ty), &what)?
                {
                    let variable = self.declaration(scope, ty, index)?;
                    self.program.variables_mut(scope, ty).push(variable);
                }
            }
        }
        for index in 0..self.bits.count(3, WIDGETS_MAX, "widgets")? {
            self.used.widget(index);
            self.bits.skip(4)?;
        }
        Ok(())
    }

    fn declaration(&mut self, scope: Scope, ty: Type, index: usize) -> Result<Variable> {
        let initial = match ty {
            Type::Number | Type::Timer => self.reference(Type::Number)?,
            Type::Team => self.team()?.map_or(Ref::blank(ty), |team| Ref::plain(Base::Team(team))),
            _ => Ref::blank(ty),
        };
        let networked = ty == Type::Timer || self.bits.take(2)? != 0;
        Ok(Variable { name: numbered_variable(scope, ty, index).into(), networked, initial })
    }

    /// One team. "None" and "each" give nothing.
    fn team(&mut self) -> Result<Option<usize>> {
        let index = usize::try_from(self.bits.index(TEAMS.wire)?).ok();
        Ok(index.filter(|index| *index < layout::TEAM_COUNT))
    }

    pub(super) fn filters(&mut self) -> Result<()> {
        // One bit for each object type that the script uses.
        self.bits.skip(2048)?;
        for index in 0..self.bits.count(5, FILTERS_MAX, "object filters")? {
            let name = self.used.filter(index).into();
            let label = self.string()?.filter(|label| !label.is_empty());
            let mut filter = Filter { name, label, ..Filter::default() };
            let criteria = self.bits.take(3)?;
            if criteria & 1 != 0 {
                filter.kind = Some(self.bits.index(OBJECT_TYPES.wire)?).filter(|kind| *kind >= 0);
            }
            if criteria & 2 != 0 {
                filter.team = self.team()?;
            }
            if criteria & 4 != 0 {
                filter.user_data = Some(self.bits.signed(16)?);
            }
            filter.min = self.bits.take(7)?;
            self.program.filters.push(filter);
        }
        Ok(())
    }

    pub(super) fn string(&mut self) -> Result<Option<std::sync::Arc<str>>> {
        let index = usize::try_from(self.bits.index(Wire::Biased(7))?).ok();
        Ok(index.and_then(|index| self.strings.get(index).cloned()))
    }
}
