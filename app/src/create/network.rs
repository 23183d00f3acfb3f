//! The cluster's ranges and endpoint, and its add-ons.

use leptos::prelude::*;
use model::{project::Network, spec::convention::TENANT_LB};

use super::{project::Projects, step::Outline};
use crate::form::{
    Binding, Caption, FieldGroup, Form, Notation, SwitchField, TextField,
    schema::{Node, humanize},
};

pub fn network(form: Form, projects: Projects, variables: Node, placed: AnyView) -> AnyView {
    let word = move |key: &str, caption: Caption, placeholder: &str| {
        view! { <TextField field=form.field(key) caption notation=Notation::Word placeholder /> }
    };
    let range = |label: &str, network| match projects.has_range(network) {
        true => Caption::new(label).hint("Left empty, it is the project's next free block."),
        false => Caption::new(label).hint("For dual stack, give two with a comma between."),
    };
    let endpoint = form.field("controlPlaneEndpoint");
    let endpoint_caption =
        Caption::new("API endpoint").hint("The provider normally assigns it. State it for a virtual IP of your own.");
    view! {
        {projects.notice()}
        {word("podsCidr", range("Pod CIDR", Network::Pods), "")}
        {word("servicesCidr", range("Service CIDR", Network::Services), "")}
        {word("serviceDomain", Caption::new("Service domain"), "cluster.local")}
        <FieldGroup field=endpoint caption=endpoint_caption open=Some(endpoint.is_set())>
            <TextField field=endpoint.key("host") caption=Caption::new("Host") notation=Notation::Word />
            <TextField
                field=endpoint.key("port")
                caption=Caption::new("Port").hint("Usually 6443.")
                notation=Notation::Count
            />
        </FieldGroup>
        {variables.properties(&Vec::from_iter(variables.property(TENANT_LB).map(|_| TENANT_LB.into())), |_| true)}
        {placed}
    }
    .into_any()
}

pub fn addons(form: Form, outline: &Outline) -> AnyView {
    let switch = |name: &String| {
        let field = form.field("addons").key(name);
        // An add-on that is off needs no label.
        let binding = Binding::new(move || field.get(), move |on| field.put(on.filter(|on| *on == true)));
        let label = humanize(name);
        let code = (!label.eq_ignore_ascii_case(name)).then(|| name.clone());
        view! { <SwitchField field caption=Caption { code, ..Caption::new(label) } binding /> }
    };
    outline.class.addons.iter().map(switch).collect_view().into_any()
}
