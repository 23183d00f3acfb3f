//! What a supervisor offers to a new cluster.

use fleet::{Role, facts::Key, index::Index};
use model::{
    Problem, Window,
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

list!(ListClusterClasses, Role::Class, Index::classes, |class| format!("{}\n{}", class.name, class.namespace));
list!(ListNamespaces, Role::Namespace, Index::namespaces, String::clone);
list!(ListKubernetesVersions, Role::Cluster, Index::kubernetes_versions, String::clone);
list!(ListAvailabilityZones, Role::Cluster, Index::availability_zones, String::clone);
list!(ListVmClasses, Role::Cluster, Index::vm_classes, |class| class.name.clone());

impl Perform for GetClusterClass {
    async fn perform(self, (): (), handle: SupervisorHandle) -> Performed<Self> {
        handle.supervisor.require(Role::Class)?;
        let (index, name) = (handle.supervisor.index(), &self.name);
        let holders =
            || index.classes().into_iter().filter(|class| class.name == *name).map(|class| class.namespace).collect();
        let namespaces: Vec<String> = self.namespace.map_or_else(holders, |namespace| vec![namespace]);
        if namespaces.len() > 1 {
            let choices = namespaces.join(", ");
            return Err(Problem::new(409, format!("Several classes are named {name}. Choose a namespace: {choices}.")));
        }
        let class = namespaces.first().and_then(|namespace| index.class(&Key::new(namespace, name)));
        class.map(Output::from).ok_or_else(|| Problem::not_found(format_args!("Class {name}")))
    }
}
