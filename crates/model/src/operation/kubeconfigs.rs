//! Kubeconfigs and sites.

use super::{Declaration, Download, target::*};
use crate::{Page, access::Action, kubeconfig::*};

const KUBECONFIG: RecordKind = RecordKind { name: "kubeconfig", list: Action::KubeconfigList, lower_case: false };
const SITE: RecordKind = RecordKind { name: "site", list: Action::SiteList, lower_case: false };

operations! {
    /// Lists kubeconfigs, uploaded and from files, without their credentials.
    ListKubeconfigs { q: Option<String>, limit: Option<usize>, offset: Option<usize> } (()) -> Page<KubeconfigRow>
        = Declaration::get("/api/kubeconfigs").needs(Action::KubeconfigList),
        on RecordRows = |_, _| RecordRows(KUBECONFIG);

    /// Shows a kubeconfig, without its credential.
    GetKubeconfig { name: String } (()) -> KubeconfigRow
        = Declaration::get("/api/kubeconfigs/{name}").needs(Action::KubeconfigList),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Lists the contexts of a kubeconfig's text and tries the chosen one. Nothing is stored.
    InspectKubeconfig {} (CheckRequest) -> Inspection
        = Declaration::post("/api/kubeconfigs/check").needs(Action::KubeconfigCheck).even_while_read_only(),
        on Singleton = |_, _| Singleton(KUBECONFIG.name);

    /// Tries a supervisor's credential.
    CheckKubeconfig { name: String } (()) -> Check
        = Declaration::post("/api/kubeconfigs/{name}/check").needs(Action::KubeconfigCheck).even_while_read_only(),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Registers a supervisor.
    UploadKubeconfig {} (NewKubeconfig) -> KubeconfigRow
        = Declaration::post("/api/kubeconfigs").needs(Action::KubeconfigUpload).answers(201),
        on NewRecord = |_, body| KUBECONFIG.to_make(&body.name);

    /// Sets a supervisor's label, site and platform tabs. What is left out stays.
    UpdateKubeconfig { name: String } (KubeconfigChange) -> KubeconfigRow
        = Declaration::put("/api/kubeconfigs/{name}").needs(Action::KubeconfigUpdate),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Replaces the server and credential of an uploaded kubeconfig.
    ReplaceCredential { name: String } (NewCredential) -> KubeconfigRow
        = Declaration::put("/api/kubeconfigs/{name}/credential").needs(Action::KubeconfigReplace),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Enables or disables an uploaded kubeconfig.
    ToggleKubeconfig { name: String } (Toggle) -> KubeconfigRow
        = Declaration::put("/api/kubeconfigs/{name}/enabled").needs(Action::KubeconfigToggle),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Downloads an uploaded kubeconfig, with its credential.
    DownloadKubeconfig { name: String } (()) -> Download
        = Declaration::get("/api/kubeconfigs/{name}/download").needs(Action::KubeconfigDownload)
            .downloads("application/yaml"),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Deletes an uploaded kubeconfig. Nothing changes on its supervisor.
    DeleteKubeconfig { name: String } (()) -> ()
        = Declaration::delete("/api/kubeconfigs/{name}").needs(Action::KubeconfigDelete),
        on OneRecord = |op, _| KUBECONFIG.one(&op.name);

    /// Lists sites, with their supervisors.
    ListSites { q: Option<String>, limit: Option<usize>, offset: Option<usize> } (()) -> Page<SiteRow>
        = Declaration::get("/api/sites").needs(Action::SiteList), on RecordRows = |_, _| RecordRows(SITE);

    /// Shows a site.
    GetSite { name: String } (()) -> SiteRow
        = Declaration::get("/api/sites/{name}").needs(Action::SiteList), on OneRecord = |op, _| SITE.one(&op.name);

    /// Creates a site.
    CreateSite {} (NewSite) -> SiteRow
        = Declaration::post("/api/sites").needs(Action::SiteCreate).answers(201),
        on NewRecord = |_, body| SITE.to_make(&body.name);

    /// Changes a site's description.
    UpdateSite { name: String } (SiteChange) -> SiteRow
        = Declaration::put("/api/sites/{name}").needs(Action::SiteUpdate), on OneRecord = |op, _| SITE.one(&op.name);

    /// Deletes a site that no supervisor is at.
    DeleteSite { name: String } (()) -> ()
        = Declaration::delete("/api/sites/{name}").needs(Action::SiteDelete),
        on OneRecord = |op, _| SITE.one(&op.name);
}
