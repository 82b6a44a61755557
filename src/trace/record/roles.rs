//! Tells the agent what library methods do, in the words of `Role.java`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::error::{Context, Result};
use crate::library::{self, Kind, Library, Mark, Message, Role};
use crate::project::Settings;

/// The facts that only a run needs.
const OWN_FACTS: &str = include_str!("../../library/data/agent.toml");

pub struct Row {
    /// Source analysis reads it too. Of such rows only the narrowest applies to a method; the others all do.
    pub is_shared: bool,
    /// Separated by spaces.
    pub roles: String,
    pub owner: String,
    pub methods: Vec<String>,
}

#[derive(Deserialize)]
struct OwnFacts {
    types: Vec<OwnEntry>,
}

#[derive(Deserialize)]
struct OwnEntry {
    names: Vec<String>,
    methods: BTreeMap<String, Vec<String>>,
}

pub fn rows(settings: &Settings) -> Result<Vec<Row>> {
    let mut rows: Vec<Row> = Vec::new();
    let library = Library::new(settings)?;
    for shared in library.rows() {
        let roles = translate(&shared);
        match rows.last_mut() {
            Some(row) if row.owner == shared.owner && row.roles == roles => row.methods.push(shared.method.to_owned()),
            _ => rows.push(Row {
                is_shared: true,
                roles,
                owner: shared.owner.into(),
                methods: vec![shared.method.into()],
            }),
        }
    }
    for owner in library.types_of_kind(Kind::StrictStubs).chain(library.annotations_with(Mark::Strictness)) {
        rows.push(Row { is_shared: false, roles: "strict".into(), owner: owner.into(), methods: vec!["class".into()] });
    }
    let own: OwnFacts = toml::from_str(OWN_FACTS).context(|| "cannot read the agent's library facts".into())?;
    for OwnEntry { names, methods } in own.types {
        for (owner, (role, methods)) in names.iter().flat_map(|owner| methods.iter().map(move |fact| (owner, fact))) {
            rows.push(Row { is_shared: false, roles: role.clone(), owner: owner.clone(), methods: methods.clone() });
        }
    }
    Ok(rows)
}

/// A method with no role is one that the agent cannot follow.
fn translate(row: &library::Row<'_>) -> String {
    let is_for_mocks = row.owner.contains("mockito");
    let is_for_mock_mvc = row.owner.ends_with(".MockMvc") || row.owner.ends_with("ResultMatchers");
    let roles = match row.role {
        Role::Perform if is_for_mock_mvc => "requests",
        Role::ResponseHeader => "plain narrow",
        Role::StatusRedirect if row.owner.ends_with("MvcResultMatchers") => "plain narrow",
        Role::JsonPath if is_for_mock_mvc => "plain selects",
        Role::Expect => "asserts response",
        Role::Fail => "asserts fails",
        Role::AssertNotNull | Role::AssertSame => "asserts shallow",
        Role::AssertInside | Role::Collect | Role::Assume | Role::ExpectException => "plain reads",
        Role::StatusSuccess | Role::StatusRedirect | Role::StatusOther if row.owner.ends_with("Assertions") => {
            "asserts"
        }
        role if role.is_oracle() => "asserts",
        Role::Begin => "subject",
        Role::Configure | Role::IgnoreFields | Role::CatchException => "navigates",
        Role::Extract | Role::CompareFields => "navigates reflects",
        Role::Describe => "describes",
        Role::Mock | Role::Spy => "mocks",
        Role::AnswerValue | Role::AnswerComputed | Role::AnswerThrow => "stubs",
        Role::Lenient => "lenient",
        Role::Verify => "verifies",
        Role::MatchAny if is_for_mocks => "matches wildcard",
        Role::MatchShallow | Role::MatchEqual | Role::MatchPredicate | Role::MatchDeep if is_for_mocks => "matches",
        Role::Capture => "matches captures reads",
        Role::Reflect => "reflects",
        Role::Write => "writes",
        Role::Read | Role::Pure => "reads",
        Role::Volatile => "clock reads",
        Role::Ignore => "logs",
        Role::StrictMock | Role::Remote | Role::Perform => "",
        _ => "plain",
    };
    match row.message {
        Message::First => format!("{roles} message-first"),
        Message::Last => format!("{roles} message-last"),
        Message::None => roles.to_owned(),
    }
}
