//! What the optimizer picker lists: every method by its idea, or those that a search finds.

use serde::Serialize;

use super::draft::RacerId;
use super::session::Lab;
use crate::Result;
use crate::optimizer::{BUILTINS, Group, Method, OptimizerSpec};
use crate::sort::sort_by_number;

/// Some methods under a heading.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct MethodGroup {
    pub title: &'static str,
    pub methods: Vec<MethodChoice>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct MethodChoice {
    /// As in a link, or `custom`.
    pub name: &'static str,
    title: String,
    summary: &'static str,
    /// Those that are folded under it.
    pub variants: Vec<MethodChoice>,
}

impl MethodChoice {
    fn of(method: &Method) -> Self {
        Self {
            name: method.name,
            title: method.title().into(),
            summary: method.summary(),
            variants: Vec::new(),
        }
    }
}

impl Lab {
    /// The methods that `racer` can switch to, or that a new racer can have. The best match of `query` comes first.
    pub fn methods(&self, racer: Option<RacerId>, query: &str) -> Result<Vec<MethodGroup>> {
        let words: Vec<String> = words_of(query).collect();
        let typed =
            racer.map(|racer| self.typed_rule(racer)).transpose()?.flatten().map(|rule| MethodChoice {
                name: rule.name(),
                title: rule.title(),
                summary: "the rule that this racer was given",
                variants: Vec::new(),
            });
        let mut groups = if words.is_empty() { by_idea() } else { found(&words) };
        let own = typed.into_iter().filter(|rule| letters(&rule.title).contains(&words.concat()));
        let place = if words.is_empty() { 0 } else { 1 };
        groups.insert(place, MethodGroup { title: "Typed", methods: own.collect() });
        groups.retain(|group| !group.methods.is_empty());
        Ok(groups)
    }

    /// The typed rule that a racer has, or had before it was given another optimizer.
    fn typed_rule(&self, racer: RacerId) -> Result<Option<&OptimizerSpec>> {
        let present = &self.race.experiment().racers[self.current.place_of(racer)?];
        let earlier = self.current.earlier_optimizers.iter().filter(|(owner, _)| *owner == racer);
        let entries = [present].into_iter().chain(earlier.map(|(_, entry)| entry));
        Ok(entries.map(|entry| &entry.optimizer).find(|optimizer| optimizer.builtin().is_none()))
    }
}

fn by_idea() -> Vec<MethodGroup> {
    let with_variants = |method: &Method| MethodChoice {
        variants: BUILTINS
            .iter()
            .filter(|it| it.variant_of == Some(method.name))
            .map(MethodChoice::of)
            .collect(),
        ..MethodChoice::of(method)
    };
    let group = |group: Group| {
        let methods = BUILTINS.iter().filter(|method| method.group == group && method.variant_of.is_none());
        MethodGroup { title: group.title(), methods: methods.map(with_variants).collect() }
    };
    Group::ALL.map(group).into()
}

fn found(words: &[String]) -> Vec<MethodGroup> {
    let query = words.concat();
    let names = |method: &Method| [method.name, method.title()].map(letters);
    let (mut named, mut described): (Vec<&Method>, Vec<&Method>) =
        BUILTINS.iter().partition(|method| names(method).iter().any(|name| name.contains(&query)));
    // The whole name comes first, then names that begin so.
    sort_by_number(&mut named, |method| match names(method) {
        [name, _] if name == query => 0.0,
        [_, title] if title == query => 1.0,
        [name, _] if name.starts_with(&query) => 2.0,
        _ => 3.0,
    });
    described.retain(|method| {
        let texts =
            [method.title(), method.summary(), method.group.title(), method.explanation, method.source];
        let own: Vec<String> = texts.iter().flat_map(|text| words_of(text)).collect();
        words.iter().all(|word| own.iter().any(|it| it.starts_with(word)))
    });
    let group = |(title, methods): (_, Vec<&Method>)| MethodGroup {
        title,
        methods: methods.into_iter().map(MethodChoice::of).collect(),
    };
    [("By name", named), ("By description", described)].map(group).into()
}

/// So that `lbfgs` finds L-BFGS.
fn letters(text: &str) -> String {
    words_of(text).collect()
}

fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}
