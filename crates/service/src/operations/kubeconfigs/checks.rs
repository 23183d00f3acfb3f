use fleet::Submitted;
use model::{
    kubeconfig::{Check, CheckRequest, Inspection},
    operation::{CheckKubeconfig, InspectKubeconfig},
};

use super::{answer, invalid, off_thread, upload};
use crate::{
    dispatch::{Perform, Performed},
    gate::Records,
};

impl Perform for InspectKubeconfig {
    async fn perform(self, CheckRequest { text, context, connect }: CheckRequest, records: Records) -> Performed<Self> {
        let fleet = &records.service.fleet;
        let hosts = fleet.allowed_hosts().clone();
        let read = move || {
            let submitted = Submitted::parse(&text).map_err(|fault| invalid("text", fault))?;
            let chosen = match submitted.choose(context.as_deref()) {
                Err(fault) if context.is_some() => return Err(invalid("context", fault)),
                chosen => chosen.ok(),
            };
            let mut contexts = submitted.contexts(&hosts);
            let rebuilt = contexts
                .iter_mut()
                .find(|row| Some(row.name.as_str()) == chosen)
                .and_then(|row| submitted.rebuild(&row.name, &hosts).map_err(|fault| row.fault = Some(fault)).ok());
            Ok((Inspection { contexts, context: chosen.map(String::from), check: None }, rebuilt))
        };
        let (mut inspection, rebuilt) = off_thread(read).await?;
        if let Some(rebuilt) = rebuilt.filter(|_| connect != Some(false)) {
            inspection.check = Some(fleet.check_upload(rebuilt.text).await);
        }
        Ok(inspection.into())
    }
}

impl Perform for CheckKubeconfig {
    async fn perform(self, (): (), records: Records) -> Performed<Self> {
        let (service, directory) = (&records.service, records.directory());
        answer(&records, directory)?;
        let check = match upload(&records, directory).map(|upload| service.uploads.open(&records.name, upload)) {
            Ok(Ok(text)) => service.fleet.check_upload(text).await,
            Ok(Err(fault)) => Check { fault: Some(fault.into()), ..Check::default() },
            Err(_) => service.fleet.supervisor(&records.name).ok_or_else(|| records.not_found())?.check().await,
        };
        Ok(check.into())
    }
}
