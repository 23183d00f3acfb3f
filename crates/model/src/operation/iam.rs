//! Users, groups and policies.

use super::{Declaration, target::*};
use crate::{Page, access::Action, iam::*};

const USER: RecordKind = RecordKind { name: "user", list: Action::IamListUsers, lower_case: true };
const GROUP: RecordKind = RecordKind { name: "group", list: Action::IamListGroups, lower_case: false };
const POLICY: RecordKind = RecordKind { name: "policy", list: Action::IamListPolicies, lower_case: false };

operations! {
    /// Lists users.
    ListUsers { q: Option<String>, limit: Option<usize>, offset: Option<usize> } (()) -> Page<UserRow>
        = Declaration::get("/api/iam/users").needs(Action::IamListUsers), on RecordRows = |_, _| RecordRows(USER);

    /// Shows a user.
    GetUser { name: String } (()) -> UserRow
        = Declaration::get("/api/iam/users/{name}").needs(Action::IamListUsers),
        on OneRecord = |op, _| USER.one(&op.name);

    /// Creates a user.
    CreateUser {} (NewUser) -> UserRow
        = Declaration::post("/api/iam/users").needs(Action::IamCreateUser).answers(201),
        on NewRecord = |_, body| USER.to_make(&body.username);

    /// Changes a user. What is left out stays.
    UpdateUser { name: String } (UserChange) -> UserRow
        = Declaration::put("/api/iam/users/{name}").needs(Action::IamUpdateUser),
        on OneRecord = |op, _| USER.one(&op.name);

    /// Deletes a user.
    DeleteUser { name: String } (()) -> ()
        = Declaration::delete("/api/iam/users/{name}").needs(Action::IamDeleteUser),
        on OneRecord = |op, _| USER.one(&op.name);

    /// Lists groups.
    ListGroups { q: Option<String>, limit: Option<usize>, offset: Option<usize> } (()) -> Page<GroupRow>
        = Declaration::get("/api/iam/groups").needs(Action::IamListGroups), on RecordRows = |_, _| RecordRows(GROUP);

    /// Shows a group.
    GetGroup { name: String } (()) -> GroupRow
        = Declaration::get("/api/iam/groups/{name}").needs(Action::IamListGroups),
        on OneRecord = |op, _| GROUP.one(&op.name);

    /// Creates a group.
    CreateGroup {} (NewGroup) -> GroupRow
        = Declaration::post("/api/iam/groups").needs(Action::IamCreateGroup).answers(201),
        on NewRecord = |_, body| GROUP.to_make(&body.name);

    /// Changes a group. What is left out stays.
    UpdateGroup { name: String } (GroupChange) -> GroupRow
        = Declaration::put("/api/iam/groups/{name}").needs(Action::IamUpdateGroup),
        on OneRecord = |op, _| GROUP.one(&op.name);

    /// Deletes a group.
    DeleteGroup { name: String } (()) -> ()
        = Declaration::delete("/api/iam/groups/{name}").needs(Action::IamDeleteGroup),
        on OneRecord = |op, _| GROUP.one(&op.name);

    /// Lists policies.
    ListPolicies { q: Option<String>, limit: Option<usize>, offset: Option<usize> } (()) -> Page<PolicyRow>
        = Declaration::get("/api/iam/policies").needs(Action::IamListPolicies), on RecordRows = |_, _| RecordRows(POLICY);

    /// Shows a policy.
    GetPolicy { name: String } (()) -> PolicyRow
        = Declaration::get("/api/iam/policies/{name}").needs(Action::IamListPolicies),
        on OneRecord = |op, _| POLICY.one(&op.name);

    /// Creates a policy.
    CreatePolicy {} (NewPolicy) -> PolicyRow
        = Declaration::post("/api/iam/policies").needs(Action::IamCreatePolicy).answers(201),
        on NewRecord = |_, body| POLICY.to_make(&body.name);

    /// Changes a policy. What is left out stays.
    UpdatePolicy { name: String } (PolicyChange) -> PolicyRow
        = Declaration::put("/api/iam/policies/{name}").needs(Action::IamUpdatePolicy),
        on OneRecord = |op, _| POLICY.one(&op.name);

    /// Deletes a policy.
    DeletePolicy { name: String } (()) -> ()
        = Declaration::delete("/api/iam/policies/{name}").needs(Action::IamDeletePolicy),
        on OneRecord = |op, _| POLICY.one(&op.name);

    /// Says whether a user may do something, and which statement decides.
    Simulate {} (Question) -> Decision
        = Declaration::post("/api/iam/simulations").needs(Action::IamSimulate).changes_nothing(),
        on OneRecord = |_, question| USER.one(&question.username);
}
