//! Reading, installing and removing the licence.

use model::{
    FieldError, Problem,
    license::{LicenseState, LicenseStatus, NewLicense},
    operation::{self, GetLicense, InstallLicense, RemoveLicense},
};
use store::directory::{Directory, Installation};

use super::{NOT_IN_USE, file::PublicKey, standing::standing};
use crate::{
    dispatch::{Output, Perform, Performed},
    gate::{Admission, Gate, Records, Refusal, Request, etag_of},
    now_millis,
};

impl Gate for operation::Installation {
    type Handle = LicenseStatus;

    fn admit(self, request: &Request) -> Result<Admission<LicenseStatus>, Refusal> {
        let caller = request.context.caller.as_ref().ok_or_else(Problem::signed_out)?;
        Ok(Admission { handle: request.service.licensing.status(&caller.directory), resource: None })
    }
}

impl Perform for GetLicense {
    async fn perform(self, (): (), status: LicenseStatus) -> Performed<Self> {
        Ok(Output::tagged(|status| &status.etag, status))
    }
}

impl Perform for InstallLicense {
    async fn perform(self, NewLicense { file }: NewLicense, records: Records) -> Performed<Self> {
        let invalid = |fault: String| Problem::invalid(vec![FieldError::new("file", fault)]);
        let install = |key: &PublicKey, installation: &mut Installation| {
            let terms = key.read(&file, &installation.id).map_err(invalid)?;
            let standing = standing(Some(&terms), installation.first_started_at, now_millis());
            // Or last year's file, picked by mistake, would stop everyone's work.
            if standing.state == LicenseState::ReadOnly {
                return Err(invalid(format!("{}, so this file is of no use. Ask for a new one.", standing.situation)));
            }
            installation.license_file = Some(file);
            Ok(())
        };
        change(&records, install).await
    }
}

impl Perform for RemoveLicense {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let remove = |_: &PublicKey, installation: &mut Installation| {
            installation.license_file.take().map(drop).ok_or_else(|| Problem::new(404, "No licence is installed."))
        };
        change(&records, remove).await
    }
}

async fn change(
    records: &Records,
    edit: impl FnOnce(&PublicKey, &mut Installation) -> Result<(), Problem>,
) -> Result<Output<LicenseStatus>, Problem> {
    let (licensing, not_in_use) = (&records.service.licensing, || Problem::new(409, NOT_IN_USE));
    let key = licensing.key.as_ref().ok_or_else(not_in_use)?;
    let edit = |directory: &mut Directory| {
        let installation = directory.installations.get_mut(Installation::KEY).ok_or_else(not_in_use)?;
        records.require_unchanged(&etag_of(&installation.license_file))?;
        edit(key, installation)
    };
    Ok(Output::tagged(|status| &status.etag, licensing.status(&records.change(edit).await?)))
}
