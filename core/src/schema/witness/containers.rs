//! Arrays and objects, a part at a time.

use super::case::{ANYTHING, Case, Fact};
use super::string::quoted;
use super::{Goal, Miss, Outcome, Search, Target, impossible};
use crate::json::{Document, Kind};
use crate::schema::{SchemaId, Types};

/// How many names or places may turn out to be of no use.
const SPARE_TRIES: usize = 12;

/// An item, or a member with its name.
struct Part {
    name: Option<String>,
    goals: Vec<Goal>,
    json: String,
}

impl<'s> Search<'s> {
    pub(super) fn array(&mut self, case: &Case<'s>, target: Target<'_>) -> Outcome {
        let (mut min, max) = case.count(Kind::Array);
        for fact in &case.facts {
            if let Fact::Item(index, _) = fact {
                min = min.max(index + 1);
            }
        }
        // Each `contains`, with how many more items must and may fit it.
        let mut wanted = Vec::new();
        for (rare, id) in case.rares().filter_map(|rare| Some((rare, rare.contains?))) {
            let (least, most) =
                (rare.min_contains.unwrap_or(1) as usize, rare.max_contains.unwrap_or(u32::MAX) as usize);
            if least > most {
                return impossible("minContains is more than maxContains");
            }
            if least > 0 {
                let everywhere = case
                    .nodes()
                    .filter(|node| node.rare.as_ref().is_none_or(|it| it.prefix_items.is_empty()));
                let goals: Vec<_> =
                    everywhere.filter_map(|node| node.items).chain([id]).map(Goal::Fits).collect();
                self.solve(&goals, &[]).map_err(|miss| miss.within("the item that it must contain"))?;
            }
            min = min.max(least);
            wanted.push((id, least, most));
        }
        if min > max {
            return impossible("an array cannot be both as long and as short as it must");
        }
        let is_unique = case.rares().any(|rare| rare.unique_items);
        let (mut parts, mut taken) = (Vec::<Part>::new(), Vec::new());
        while parts.len() < min
            || wanted.iter().any(|&(_, least, _)| least > 0) && parts.len() < min.saturating_add(SPARE_TRIES)
        {
            let (own, leftover) = item_goals(case, parts.len());
            let mut goals = own.clone();
            let cycles = self.cycles;
            let mut json = self.solve(&goals, &taken).map_err(|miss| {
                let are_alike = cycles == self.cycles && parts.iter().all(|part| part.goals == own);
                match miss {
                    _ if parts.len() >= min || !taken.is_empty() && !are_alike => Miss::Unknown,
                    Miss::Impossible(_) if !taken.is_empty() => {
                        Miss::Impossible("it has too few different items".into())
                    }
                    miss => miss.within(&format!("item {}", parts.len())),
                }
            })?;
            for (id, least, most) in &mut wanted {
                if *least > 0 && self.refine(&mut goals, &mut json, Goal::Fits(*id), &taken) {
                    (*least, *most) = (*least - 1, *most - 1);
                } else if *most < u32::MAX as usize / 2
                    && !self.refine(&mut goals, &mut json, Goal::Breaks(*id), &taken)
                {
                    *most = most.saturating_sub(1).max(*least);
                }
            }
            if let Some(id) = leftover.filter(|_| goals.len() == own.len()) {
                self.refine(&mut goals, &mut json, Goal::Fits(id), &taken);
            }
            taken.extend(is_unique.then(|| json.clone()));
            parts.push(Part { name: None, goals, json });
        }
        if let Some(json) = self.vary(case, &mut parts, ['[', ']'], target)? {
            return Ok(json);
        }
        let goals = item_goals(case, parts.len()).0;
        let json = self.solve(&goals, &taken).map_err(|_| Miss::Unknown)?;
        parts.push(Part { name: None, goals, json });
        self.vary(case, &mut parts, ['[', ']'], target)?.ok_or(Miss::Unknown)
    }

    pub(super) fn object(&mut self, case: &Case<'s>, target: Target<'_>) -> Outcome {
        let (min, max) = case.count(Kind::Object);
        let required =
            case.nodes().flat_map(|node| &node.properties.list).filter(|it| it.required).map(|it| &*it.name);
        let assumed = case
            .facts
            .iter()
            .filter_map(|fact| if let Fact::Has(name, _) = fact { Some(&**name) } else { None });
        let mut parts = Vec::new();
        for name in required.chain(assumed) {
            self.spend(parts.len() / 8)?;
            if !has(&parts, name) {
                parts.push(
                    self.member(case, name, ANYTHING)
                        .map_err(|miss| miss.within(&format!("its member {}", quoted(name))))?,
                );
            }
        }
        if min.max(parts.len()) > max {
            return impossible("an object cannot have both as many and as few members as it must");
        }
        for fact in &case.facts {
            if let Fact::HasSome(name, value) = *fact {
                self.add_members(case, &mut parts, 1, [name, value])?;
            }
        }
        let missing = min.saturating_sub(parts.len());
        self.add_members(case, &mut parts, missing, [ANYTHING; 2])?;
        if let Some(json) = self.vary(case, &mut parts, ['{', '}'], target)? {
            return Ok(json);
        }
        if !case.is_settled() && target.taken.is_empty() {
            return Err(Miss::Unknown);
        }
        self.add_members(case, &mut parts, 1, [ANYTHING; 2])?;
        self.vary(case, &mut parts, ['{', '}'], target)?.ok_or(Miss::Unknown)
    }

    fn member(&mut self, case: &Case<'s>, name: &str, goal: Goal) -> Result<Part, Miss> {
        let names: Vec<_> = case.rares().filter_map(|rare| rare.property_names).map(Goal::Fits).collect();
        let is_lacking = case.facts.iter().any(|fact| matches!(fact, Fact::Lacks(other) if other == name));
        // A lone surrogate is lost from a name, and so nothing is proved of one that may have had it.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Miss::Unknown);
        }
        if is_lacking || !self.accepts(&quoted(name), Target { goals: &names, taken: &[] })? {
            return impossible("the name is not allowed");
        }
        let mut ids = Vec::new();
        for node in case.nodes() {
            let before = ids.len();
            let property = node.properties.find(name.as_bytes(), 0).map(|index| &node.properties.list[index]);
            ids.extend(property.filter(|it| it.declared).map(|it| it.schema));
            let patterns = node.rare.iter().flat_map(|rare| &rare.pattern_properties);
            ids.extend(
                patterns.filter(|&&(pattern, _)| self.validator.matches(pattern, name)).map(|&(_, id)| id),
            );
            ids.extend(node.additional.filter(|_| ids.len() == before));
        }
        let leftover = case.rares().find_map(|rare| rare.unevaluated_properties).filter(|_| ids.is_empty());
        let mut goals: Vec<_> = ids.into_iter().map(Goal::Fits).chain([goal]).collect();
        goals.extend(case.facts.iter().filter_map(|fact| match fact {
            Fact::Has(other, goal) if other == name => Some(*goal),
            _ => None,
        }));
        goals.retain(|&goal| goal != ANYTHING);
        let mut json = self.solve(&goals, &[])?;
        if let Some(id) = leftover {
            self.refine(&mut goals, &mut json, Goal::Fits(id), &[]);
        }
        Ok(Part { name: Some(name.into()), goals, json })
    }

    /// Adds members under declared names, then under names that fit a pattern, then under any.
    fn add_members(
        &mut self,
        case: &Case<'s>,
        parts: &mut Vec<Part>,
        count: usize,
        [name_goal, goal]: [Goal; 2],
    ) -> Result<(), Miss> {
        let declared = case.nodes().flat_map(|node| &node.properties.list).map(|it| it.name.to_string());
        let mut declared = declared.filter(|_| name_goal == ANYTHING);
        let patterns: Vec<_> =
            case.rares().flat_map(|rare| &rare.pattern_properties).map(|&(id, _)| id).collect();
        let own = case.rares().filter_map(|rare| rare.property_names).map(Goal::Fits);
        let name_goals: Vec<_> = own.chain([Goal::Is(Types::STRING), name_goal]).collect();
        let (wanted, mut tried, mut round) = (parts.len().saturating_add(count), Vec::new(), 0);
        while parts.len() < wanted {
            self.spend(64 + tried.len())?;
            let mut names = Vec::from_iter(declared.next());
            if names.is_empty() {
                if round == count.saturating_add(SPARE_TRIES) {
                    return Err(Miss::Unknown);
                }
                names.extend(patterns.iter().filter_map(|&id| self.sample(id, 1, round)));
                // The empty name is a poor example, and so comes last.
                let empty = (round < count).then(|| quoted(""));
                if let Ok(json) = self.solve(&name_goals, &[&tried[..], empty.as_slice()].concat()) {
                    names.extend(Document::parse(&json).ok().map(|name| name.root().text().into_owned()));
                    tried.push(json);
                }
                round += 1;
            }
            for name in names {
                self.spend(1 + parts.len() / 2)?;
                if parts.len() < wanted && !has(parts, &name) {
                    parts.extend(self.member(case, &name, goal).ok());
                }
            }
        }
        Ok(())
    }

    /// Adds a goal to a part, if some value can meet it too.
    fn refine(&mut self, goals: &mut Vec<Goal>, json: &mut String, goal: Goal, taken: &[String]) -> bool {
        goals.push(goal);
        self.solve(goals, taken).map(|found| *json = found).map_err(|_| goals.pop()).is_ok()
    }

    /// The container as it is, or with another value for one of its parts.
    fn vary(
        &mut self,
        case: &Case<'s>,
        parts: &mut [Part],
        brackets: [char; 2],
        target: Target<'_>,
    ) -> Result<Option<String>, Miss> {
        if let Some(json) = self.first_fitting(&mut [join(parts, brackets)].into_iter(), target)? {
            return Ok(Some(json));
        }
        let varied =
            if case.is_settled() || !target.taken.is_empty() { parts.len().min(SPARE_TRIES) } else { 0 };
        for index in 0..varied {
            let mut tried = vec![parts[index].json.clone()];
            while tried.len() <= target.taken.len() + 2
                && let Ok(other) = self.solve(&parts[index].goals, &tried)
            {
                parts[index].json.clone_from(&other);
                tried.push(other);
                let json = join(parts, brackets);
                if self.accepts(&json, target)? {
                    return Ok(Some(json));
                }
            }
            parts[index].json = tried.swap_remove(0);
        }
        Ok(None)
    }
}

impl Miss {
    fn within(self, part: &str) -> Self {
        match self {
            Self::Impossible(reason) => {
                Self::Impossible(format!("for {part}, {}", &reason[..reason.floor_char_boundary(1000)]))
            }
            Self::Unknown => self,
        }
    }
}

/// The goals of an item, and the `unevaluatedItems` that it may have to meet as well.
fn item_goals(case: &Case<'_>, index: usize) -> (Vec<Goal>, Option<SchemaId>) {
    let own = case.nodes().filter_map(|node| {
        node.rare.as_ref().and_then(|rare| rare.prefix_items.get(index).copied()).or(node.items)
    });
    let mut goals: Vec<_> = own.map(Goal::Fits).collect();
    let leftover = case.rares().find_map(|rare| rare.unevaluated_items).filter(|_| goals.is_empty());
    goals.extend(case.facts.iter().filter_map(|fact| match fact {
        Fact::Item(at, goal) if *at == index => Some(*goal),
        _ => None,
    }));
    (goals, leftover)
}

fn has(parts: &[Part], name: &str) -> bool {
    parts.iter().any(|part| part.name.as_deref() == Some(name))
}

fn join(parts: &[Part], [opener, closer]: [char; 2]) -> String {
    let spell =
        |part: &Part| part.name.as_ref().map_or(String::new(), |name| quoted(name) + ":") + &part.json;
    format!("{opener}{}{closer}", parts.iter().map(spell).collect::<Vec<_>>().join(","))
}
