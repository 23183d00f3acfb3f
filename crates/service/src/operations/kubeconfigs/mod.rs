//! Kubeconfigs and sites.

mod checks;
mod sites;
mod writes;

use std::collections::BTreeSet;

use fleet::Status;
use model::{
    Problem, SupervisorState, Window,
    access::{Action, Resource},
    kubeconfig::{KubeconfigRow, Origin, platform_tabs_by_default},
    operation::{Download, DownloadKubeconfig, GetKubeconfig, ListKubeconfigs},
};
use store::directory::{Directory, Kubeconfig, Upload};

use super::query::search_page;
use crate::{
    dispatch::{Output, Perform, Performed},
    gate::{Records, etag_of},
    timestamp,
};

const KIND: &str = "kubeconfig";
/// The first two apply to a file as well.
const ROW_ACTIONS: [Action; 6] = [
    Action::KubeconfigCheck,
    Action::KubeconfigUpdate,
    Action::KubeconfigReplace,
    Action::KubeconfigToggle,
    Action::KubeconfigDownload,
    Action::KubeconfigDelete,
];

/// How a supervisor is described: by its record, and where that is silent by its file.
pub struct Profile {
    pub label: Option<String>,
    pub site: Option<String>,
    pub platform_tabs: bool,
}

impl Profile {
    pub fn of(record: Option<&Kubeconfig>, status: Option<&Status>) -> Self {
        let file = status.filter(|_| record.is_none_or(|record| record.upload.is_none()));
        let either = |set: Option<&String>, filed: Option<&String>| set.or(filed).filter(|it| !it.is_empty()).cloned();
        let label = either(record.and_then(|it| it.label.as_ref()), file.and_then(|it| it.label.as_ref()));
        let site = either(record.and_then(|it| it.site.as_ref()), file.and_then(|it| it.site.as_ref()));
        let platform_tabs =
            record.and_then(|it| it.platform_tabs).unwrap_or(platform_tabs_by_default(label.as_deref()));
        Self { label, site, platform_tabs }
    }
}

impl Perform for ListKubeconfigs {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let all = rows(&records, records.directory());
        let permitted = records.permitted(all.iter().map(|row| (row.name.as_str(), row)));
        let words = |(name, row): &(&str, &KubeconfigRow)| {
            let described = [&row.label, &row.site, &row.server].map(|text| text.as_deref().unwrap_or_default());
            format!("{name}\n{}", described.join("\n"))
        };
        let page = search_page(permitted, self.q.as_deref(), Window::new(self.limit, self.offset)?, words)?;
        Ok(page.map(|(_, row)| row.clone()).into())
    }
}

impl Perform for GetKubeconfig {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        answer(&records, records.directory())
    }
}

impl Perform for DownloadKubeconfig {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let content = records.service.uploads.open(&records.name, upload(&records, records.directory())?);
        let content = content.map_err(|fault| Problem::new(409, fault))?;
        Ok(Download { file_name: format!("{}.yaml", records.name), content }.into())
    }
}

/// The authorized kubeconfig, for an action that a file does not allow.
fn upload<'a>(records: &Records, directory: &'a Directory) -> Result<&'a Upload, Problem> {
    answer(records, directory)?;
    directory.kubeconfigs.get(&records.name).and_then(|record| record.upload.as_ref()).ok_or_else(|| {
        let name = &records.name;
        Problem::new(409, format!("{name} comes from a file. Only its label, site and platform tabs can be set here."))
    })
}

fn answer(records: &Records, directory: &Directory) -> Result<Output<KubeconfigRow>, Problem> {
    let row = row(&records.name, records, directory).ok_or_else(|| records.not_found())?;
    Ok(Output::tagged(|row| &row.etag, row))
}

/// By name, whether or not the caller may list them.
fn rows(records: &Records, directory: &Directory) -> Vec<KubeconfigRow> {
    let files = records.service.fleet.file_names();
    let names: BTreeSet<&String> = directory.kubeconfigs.keys().chain(&files).collect();
    names.into_iter().filter_map(|name| row(name, records, directory)).collect()
}

fn row(name: &str, records: &Records, directory: &Directory) -> Option<KubeconfigRow> {
    let (fleet, record) = (&records.service.fleet, directory.kubeconfigs.get(name));
    let upload = record.and_then(|record| record.upload.as_ref());
    let (files, enabled) = (fleet.file_names(), upload.is_none_or(|upload| !upload.disabled));
    let status = fleet.supervisor(name).filter(|_| enabled).map(|supervisor| supervisor.status());
    // What was set for a file outlives the file, in case it comes back.
    if upload.is_none() && (status.is_none() || files.iter().all(|file| file != name)) {
        return None;
    }
    let Profile { label, site, platform_tabs } = Profile::of(record, status.as_ref());
    let actions = if upload.is_some() { &ROW_ACTIONS[..] } else { &ROW_ACTIONS[..2] };
    Some(KubeconfigRow {
        name: name.into(),
        origin: if upload.is_some() { Origin::Upload } else { Origin::File },
        server: upload.map(|upload| upload.server.clone()).or_else(|| status.as_ref()?.server.clone()),
        etag: etag_of(&(upload, &label, &site, platform_tabs)),
        label,
        site,
        platform_tabs,
        enabled,
        state: enabled.then(|| status.as_ref().map_or(SupervisorState::Connecting, |status| status.state)),
        message: status.as_ref().and_then(|status| status.message.clone()),
        warnings: status.map(|status| status.warnings).unwrap_or_default(),
        hides_file: upload.is_some() && files.iter().any(|file| file.eq_ignore_ascii_case(name)),
        uploaded_at: upload.map(|upload| timestamp(upload.uploaded_at)),
        can: records.caller.can(Resource::Record(KIND, name), actions),
    })
}

/// Parsing a kubeconfig and loading its certificates take long enough to hold other requests up.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Problem::new(500, "The kubeconfig could not be read."))?
}

fn invalid(field: &str, fault: impl Into<String>) -> Problem {
    Problem::invalid(vec![model::FieldError::new(field, fault)])
}
