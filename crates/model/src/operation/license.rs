//! The licence.

use super::{Declaration, target::*};
use crate::{
    access::Action,
    license::{LicenseStatus, NewLicense},
};

operations! {
    /// Says what state the licence is in, and how many days are left.
    GetLicense {} (()) -> LicenseStatus
        = Declaration::get("/api/license").tool("get_license_status"), on Installation = |_, _| Installation;

    /// Installs a signed licence file, in place of the present one.
    InstallLicense {} (NewLicense) -> LicenseStatus
        = Declaration::put("/api/license").needs(Action::LicenseUpdate).even_while_read_only(),
        on Singleton = |_, _| Singleton("license");

    /// Removes the licence file.
    RemoveLicense {} (()) -> LicenseStatus
        = Declaration::delete("/api/license").needs(Action::LicenseUpdate).even_while_read_only(),
        on Singleton = |_, _| Singleton("license");
}

/// What anyone who is signed in may know about this installation's licence.
pub struct Installation;
