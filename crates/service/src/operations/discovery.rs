//! What a supervisor offers to a new cluster.

use fleet::{Role, facts::Key, index::Index};
use model::{
    ClassSummary, Problem, Window,
    operation::{
        GetClusterClass, ListAvailabilityZones, ListClusterClasses, ListKubernetesVersions, ListNamespaces,
        ListVmClasses,
    },
};

use super::query::search_page;
use crate::{
    dispatch::{Output, Perform, Performed},
    gate::SupervisorHandle,
};

/// Implements a list of what the index holds once it has read the kinds of `$role`.
macro_rules! list {
    ($operation:ident, $role:expr, $rows:expr, $words:expr) => {
        impl Perform for $operation {
            async fn perform(self, (): (), handle: SupervisorHandle) -> Performed<Self> {
                handle.supervisor.require($role)?;
                let rows = $rows(&*handle.supervisor.index());
                search_page(rows, self.q.as_deref(), Window::new(self.limit, self.offset)?, $words).map(Output::from)
            }
        }
    };
}

list!(ListNamespaces, Role::Namespace, Index::namespaces, String::clone);
list!(ListKubernetesVersions, Role::Cluster, Index::kubernetes_versions, String::clone);
list!(ListAvailabilityZones, Role::Cluster, Index::availability_zones, String::clone);
list!(ListVmClasses, Role::Cluster, Index::vm_classes, |class| class.name.clone());

fn visible_classes(handle: &SupervisorHandle) -> Result<Vec<ClassSummary>, Problem> {
    handle.supervisor.require(Role::Class)?;
    let mut classes = handle.supervisor.index().classes();
    classes.retain(|class| handle.shows_classes_in(&class.namespace));
    Ok(classes)
}

impl Perform for ListClusterClasses {
    async fn perform(self, (): (), handle: SupervisorHandle) -> Performed<Self> {
        let (classes, window) = (visible_classes(&handle)?, Window::new(self.limit, self.offset)?);
        let words = |class: &ClassSummary| format!("{}\n{}", class.name, class.namespace);
        search_page(classes, self.q.as_deref(), window, words).map(Output::from)
    }
}

impl Perform for GetClusterClass {
    async fn perform(self, (): (), handle: SupervisorHandle) -> Performed<Self> {
        let (mut classes, name) = (visible_classes(&handle)?, &self.name);
        classes.retain(|class| class.name == *name && self.namespace.as_ref().is_none_or(|it| *it == class.namespace));
        let namespaces: Vec<String> = classes.into_iter().map(|class| class.namespace).collect();
        if namespaces.len() > 1 {
            let choices = namespaces.join(", ");
            return Err(Problem::new(409, format!("Several classes are named {name}. Choose a namespace: {choices}.")));
        }
        let index = handle.supervisor.index();
        let class = namespaces.first().and_then(|namespace| index.class(&Key::new(namespace, name)));
        class.map(Output::from).ok_or_else(|| Problem::not_found(format_args!("Class {name}")))
    }
}
