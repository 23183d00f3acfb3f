//! The caller's own sign-ins, password and tokens.

use super::{Declaration, target::*};
use crate::{Credentials, Page, Viewer, account::*};

operations! {
    /// Signs in with a password, and sets the session cookie.
    SignIn {} (Credentials) -> Viewer
        = Declaration::post("/api/auth/login").even_while_read_only(), on Anyone = |_, _| Anyone;

    /// Ends the session.
    SignOut {} (()) -> ()
        = Declaration::post("/api/auth/logout").even_while_read_only(), on OwnSession = |_, _| OwnSession;

    /// Says who is signed in.
    GetViewer {} (()) -> Viewer
        = Declaration::get("/api/auth/me"), on Caller = |_, _| Caller;

    /// Changes the caller's password, and ends their other sign-ins.
    ChangePassword {} (PasswordChange) -> ()
        = Declaration::post("/api/auth/password"), on OwnSession = |_, _| OwnSession;

    /// Lists the caller's sign-ins, newest first.
    ListSignIns { limit: Option<usize>, offset: Option<usize> } (()) -> Page<SignInRow>
        = Declaration::get("/api/auth/sessions").reads_database(), on OwnSession = |_, _| OwnSession;

    /// Ends one of the caller's sign-ins.
    EndSignIn { id: String } (()) -> ()
        = Declaration::delete("/api/auth/sessions/{id}").even_while_read_only(), on OwnSession = |_, _| OwnSession;

    /// Lists the caller's API tokens, newest first.
    ListTokens { limit: Option<usize>, offset: Option<usize> } (()) -> Page<TokenRow>
        = Declaration::get("/api/iam/tokens"), on OwnSession = |_, _| OwnSession;

    /// Makes an API token, which is shown this once.
    CreateToken {} (NewToken) -> IssuedToken
        = Declaration::post("/api/iam/tokens").answers(201), on OwnSession = |_, _| OwnSession;

    /// Revokes one of the caller's API tokens.
    DeleteToken { id: String } (()) -> ()
        = Declaration::delete("/api/iam/tokens/{id}"), on OwnSession = |_, _| OwnSession;
}
