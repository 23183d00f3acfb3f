//! Single sign-on. The flow itself is two redirects in a browser, and so is not an operation.

use serde::{Deserialize, Serialize};

use super::{Declaration, target::Anyone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignInOptions {
    /// The name of the identity provider, if there is one.
    pub provider: Option<String>,
}

operations! {
    /// Says whether there is an identity provider to sign in through, and its name. It needs no sign-in.
    GetSignInOptions {} (()) -> SignInOptions
        = Declaration::get("/api/auth/options"), on Anyone = |_, _| Anyone;
}

/// Why a single sign-on failed. Only its code travels to the sign-in page, so nobody else's words are shown there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignOnFailure {
    Unavailable,
    Expired,
    Declined,
    Unverified,
    Disabled,
    Internal,
}

impl SignOnFailure {
    const ALL: [Self; 6] =
        [Self::Unavailable, Self::Expired, Self::Declined, Self::Unverified, Self::Disabled, Self::Internal];

    pub fn code(self) -> &'static str {
        ["unavailable", "expired", "declined", "unverified", "disabled", "internal"][self as usize]
    }

    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|failure| failure.code() == code)
    }

    pub fn message(self) -> &'static str {
        match self {
            Self::Unavailable => "The identity provider cannot be reached. Try again shortly, or use a password.",
            Self::Expired => "That sign-in has expired, was already used, or began in another browser. Start again.",
            Self::Declined => "The identity provider did not let you in, or you cancelled there.",
            Self::Unverified => "The identity provider's answer was not accepted. Capstan's log says why.",
            Self::Disabled => "Your user is disabled. Ask an administrator to enable it.",
            Self::Internal => "Capstan could not record your sign-in. Try again shortly.",
        }
    }
}
