use model::{
    Problem, Window,
    access::{Action, Resource},
    iam::description_fault,
    kubeconfig::{KubeconfigRow, NewSite, SiteChange, SiteRow},
    operation::{CreateSite, DeleteSite, GetSite, ListSites, UpdateSite},
};
use store::directory::{Directory, Site};

use super::{KIND, rows};
use crate::{
    Caller,
    dispatch::{Output, Perform, Performed},
    gate::{Records, etag_of},
    operations::{
        iam::{check_new_name, names, refuse_if},
        query::search_page,
    },
};

impl Perform for ListSites {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let (directory, window) = (records.directory(), Window::new(self.limit, self.offset)?);
        let sites = records.permitted(directory.sites.iter().map(|(name, site)| (name.as_str(), site)));
        let words = |(name, site): &(&str, &Site)| format!("{name}\n{}", site.description);
        let (page, kubeconfigs) = (search_page(sites, self.q.as_deref(), window, words)?, rows(&records, directory));
        Ok(page.map(|(name, site)| row(name, site, &kubeconfigs, &records.caller)).into())
    }
}

impl Perform for GetSite {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        answer(&records, records.directory())
    }
}

impl Perform for CreateSite {
    async fn perform(self, NewSite { description, .. }: NewSite, records: Records) -> Performed<Self> {
        let create = |directory: &mut Directory| {
            check_new_name("name", &records.name, names(&directory.sites))?;
            refuse_if("description", description_fault(&description))?;
            directory.sites.insert(records.name.clone(), Site { description });
            Ok(())
        };
        answer(&records, &records.change(create).await?)
    }
}

impl Perform for UpdateSite {
    async fn perform(self, SiteChange { description }: SiteChange, records: Records) -> Performed<Self> {
        let update = |directory: &mut Directory| {
            let site = records.find_mut(&mut directory.sites)?;
            records.require_unchanged(&etag_of(site))?;
            refuse_if("description", description.as_deref().and_then(description_fault))?;
            site.description = description.unwrap_or_else(|| site.description.clone());
            Ok(())
        };
        answer(&records, &records.change(update).await?)
    }
}

impl Perform for DeleteSite {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let name = &records.name;
        let delete = |directory: &mut Directory| {
            records.require_unchanged(&etag_of(records.find(&directory.sites)?))?;
            if rows(&records, directory).iter().any(|kubeconfig| is_at(kubeconfig, name)) {
                return Err(Problem::new(409, format!("{name} is in use. Give its supervisors another site first.")));
            }
            directory.sites.remove(name);
            // These were set for files that have gone.
            directory.kubeconfigs.values_mut().for_each(|record| _ = record.site.take_if(|site| site == name));
            Ok(())
        };
        records.change(delete).await.map(|_| ().into())
    }
}

/// A file may spell its site in another letter case.
fn is_at(kubeconfig: &KubeconfigRow, site: &str) -> bool {
    kubeconfig.site.as_ref().is_some_and(|own| own.to_lowercase() == site.to_lowercase())
}

fn answer(records: &Records, directory: &Directory) -> Result<Output<SiteRow>, Problem> {
    let row = row(&records.name, records.find(&directory.sites)?, &rows(records, directory), &records.caller);
    Ok(Output::tagged(|row| &row.etag, row))
}

fn row(name: &str, site: &Site, kubeconfigs: &[KubeconfigRow], caller: &Caller) -> SiteRow {
    let is_visible = |it: &&KubeconfigRow| {
        caller.grants.allows(Action::KubeconfigList, Resource::Record(KIND, &it.name))
            || it.enabled && caller.grants.allows(Action::SupervisorList, Resource::Supervisor(&it.name))
    };
    let here = kubeconfigs.iter().filter(|kubeconfig| is_at(kubeconfig, name));
    SiteRow {
        name: name.into(),
        description: site.description.clone(),
        supervisors: here.filter(is_visible).map(|kubeconfig| kubeconfig.name.clone()).collect(),
        etag: etag_of(site),
        can: caller.can(Resource::Record("site", name), &[Action::SiteUpdate, Action::SiteDelete]),
    }
}
