use fleet::{Rebuilt, Submitted};
use model::{
    DEFAULT_SUPERVISOR, FieldError, Problem,
    access::{Action, Resource},
    kubeconfig::{
        KubeconfigChange, KubeconfigRow, NewCredential, NewKubeconfig, SERVICE_ACCOUNT_COMMANDS, Toggle,
        platform_tabs_by_default, word_fault,
    },
    operation::{DeleteKubeconfig, ReplaceCredential, ToggleKubeconfig, UpdateKubeconfig, UploadKubeconfig},
};
use store::directory::{Directory, Kubeconfig, Upload};

use super::{answer, invalid, off_thread, upload};
use crate::{
    dispatch::{Perform, Performed},
    gate::Records,
    now_millis,
    operations::iam::refuse_if,
};

impl Perform for UploadKubeconfig {
    async fn perform(self, new: NewKubeconfig, records: Records) -> Performed<Self> {
        let NewKubeconfig { text, context, label, site, platform_tabs, .. } = new;
        let rebuilt = rebuild(&records, NewCredential { text, context }).await?;
        let create = |directory: &mut Directory| {
            check_new_name(&records, directory)?;
            let label = match label {
                Some(label) => checked_label(&label)?,
                None => rebuilt.label.as_deref().and_then(|label| checked_label(label).ok()).unwrap_or_default(),
            };
            let site = match site {
                Some(site) => checked_site(&site, &records, directory)?,
                None => {
                    rebuilt.site.iter().find_map(|it| checked_site(it, &records, directory).ok()).unwrap_or_default()
                }
            };
            let [label, site] = [label, site].map(|text| Some(text).filter(|text| !text.is_empty()));
            let platform_tabs = platform_tabs.or(Some(platform_tabs_by_default(label.as_deref())));
            let upload = Some(sealed(&records, &rebuilt)?);
            directory.kubeconfigs.insert(records.name.clone(), Kubeconfig { upload, label, site, platform_tabs });
            Ok(())
        };
        answer(&records, &change(&records, create).await?)
    }
}

impl Perform for UpdateKubeconfig {
    async fn perform(self, wanted: KubeconfigChange, records: Records) -> Performed<Self> {
        let update = |directory: &mut Directory| {
            // What is sent back as it was shown goes on following its file, whose site need not be one of the sites.
            let shown = unchanged(&records, directory)?;
            let differing =
                |new: Option<String>, old: Option<String>| new.filter(|new| *new != old.unwrap_or_default());
            let label = differing(wanted.label, shown.label).map(|label| checked_label(&label)).transpose()?;
            let site = differing(wanted.site, shown.site).map(|site| checked_site(&site, &records, directory));
            let site = site.transpose()?;
            let record = directory.kubeconfigs.entry(records.name.clone()).or_default();
            record.label = label.or(record.label.take());
            record.site = site.or(record.site.take());
            record.platform_tabs = wanted.platform_tabs.or(record.platform_tabs);
            Ok(())
        };
        answer(&records, &records.change(update).await?)
    }
}

impl Perform for ReplaceCredential {
    async fn perform(self, credential: NewCredential, records: Records) -> Performed<Self> {
        upload(&records, records.directory())?;
        let new = sealed(&records, &rebuild(&records, credential).await?)?;
        answer(&records, &replace_upload(&records, |old| Upload { disabled: old.disabled, ..new }).await?)
    }
}

impl Perform for ToggleKubeconfig {
    async fn perform(self, Toggle { enabled }: Toggle, records: Records) -> Performed<Self> {
        answer(&records, &replace_upload(&records, |old| Upload { disabled: !enabled, ..old.clone() }).await?)
    }
}

impl Perform for DeleteKubeconfig {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let delete = |directory: &mut Directory| {
            unchanged(&records, directory)?;
            upload(&records, directory)?;
            directory.kubeconfigs.remove(&records.name);
            Ok(())
        };
        change(&records, delete).await.map(|_| ().into())
    }
}

/// Returns once this replica's fleet has followed.
async fn change(
    records: &Records,
    edit: impl FnOnce(&mut Directory) -> Result<(), Problem>,
) -> Result<Directory, Problem> {
    let stored = records.change(edit).await?;
    // It is stored either way, and the fleet tries again by itself.
    _ = records.service.uploads.hand_over().await;
    Ok(stored)
}

async fn replace_upload(records: &Records, new: impl FnOnce(&Upload) -> Upload) -> Result<Directory, Problem> {
    let replace = |directory: &mut Directory| {
        unchanged(records, directory)?;
        let new = new(upload(records, directory)?);
        records.find_mut(&mut directory.kubeconfigs)?.upload = Some(new);
        Ok(())
    };
    change(records, replace).await
}

fn unchanged(records: &Records, directory: &Directory) -> Result<KubeconfigRow, Problem> {
    let row = answer(records, directory)?.value;
    records.require_unchanged(&row.etag).map(|()| row)
}

async fn rebuild(records: &Records, NewCredential { text, context }: NewCredential) -> Result<Rebuilt, Problem> {
    let hosts = records.service.fleet.allowed_hosts().clone();
    let with_commands = |fault: String| {
        let advice = "These commands make a kubeconfig that can be uploaded, as capstan.kubeconfig:";
        Problem { detail: format!("{fault} {advice}\n\n{SERVICE_ACCOUNT_COMMANDS}"), ..invalid("text", fault) }
    };
    off_thread(move || {
        let submitted = Submitted::parse(&text).map_err(|fault| invalid("text", fault))?;
        let context = submitted.choose(context.as_deref()).map_err(|fault| invalid("context", fault))?;
        submitted.rebuild(context, &hosts).map_err(with_commands)
    })
    .await
}

fn sealed(records: &Records, rebuilt: &Rebuilt) -> Result<Upload, Problem> {
    let text = records.service.uploads.seal(&records.name, &rebuilt.text)?;
    Ok(Upload { text, server: rebuilt.server.clone(), uploaded_at: now_millis(), disabled: false })
}

fn check_new_name(records: &Records, directory: &Directory) -> Result<(), Problem> {
    let files = records.service.fleet.file_names();
    let uploaded = directory.kubeconfigs.iter().filter(|(_, record)| record.upload.is_some()).map(|(name, _)| name);
    let mut taken = uploaded.chain(&files).map(String::as_str).chain([DEFAULT_SUPERVISOR]);
    match taken.any(|name| name.eq_ignore_ascii_case(&records.name)) {
        true => Err(Problem::of_fields(409, vec![FieldError::new("name", "This name is taken.")])),
        false => refuse_if("name", word_fault(&records.name)),
    }
}

fn checked_label(label: &str) -> Result<String, Problem> {
    let label = label.trim().to_lowercase();
    refuse_if("label", word_fault(&label).filter(|_| !label.is_empty())).map(|()| label)
}

/// The site's name as it is stored. One that the caller may not list does not exist.
fn checked_site(site: &str, records: &Records, directory: &Directory) -> Result<String, Problem> {
    let (wanted, listed) = (site.trim().to_lowercase(), records.caller.grants.rules(Action::SiteList));
    if wanted.is_empty() {
        return Ok(wanted);
    }
    let is_it = |name: &&String| name.to_lowercase() == wanted && listed.allows(Resource::Record("site", name));
    directory
        .sites
        .keys()
        .find(is_it)
        .cloned()
        .ok_or_else(|| invalid("site", "There is no such site. Create it first."))
}
