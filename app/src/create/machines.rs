//! The control plane, worker groups and pools, and the sizes of their machines.

use leptos::prelude::*;
use model::{
    VmClass, WorkerClass,
    spec::convention::{CONTROL_PLANE_VM_SIZE, VM_SIZE_FIELDS, WORKER_VM_SIZE},
};
use serde_json::{Value, json};

use super::{
    overrides::overrides,
    spec::{GROUP_LISTS, new_group},
    state::{Creation, names},
    step::Outline,
};
use crate::{
    form::{
        Binding, Caption, Field, FieldGroup, Notation, SelectField, SwitchField, TextField, choices, document, focus,
        repeat, schema::Node, when,
    },
    kit::{Button, Glyph},
    text::bytes,
};

const VM_SIZE_LABELS: [&str; 3] = ["CPUs", "Memory (MiB)", "Disk (GiB)"];

pub fn control_plane(creation: Creation, outline: &Outline, variables: Node, placed: AnyView) -> AnyView {
    let (form, class) = (creation.form, &outline.class);
    let hint = match (class.control_plane_machines, class.stacked_etcd) {
        (false, _) => "This control plane is hosted or managed. Leave this empty for its provider to decide.",
        (true, true) => "An odd number, since etcd runs on these machines. Three survive the loss of one.",
        (true, false) => "More than one keeps the API up while a machine is down.",
    };
    view! {
        <TextField
            field=form.field("controlPlaneReplicas")
            caption=Caption::new("Replicas").hint(hint)
            notation=Notation::Count
        />
        {vm_size(creation, variables, CONTROL_PLANE_VM_SIZE, "VM size")}
        {placed}
        {overrides(form.field("controlPlaneOverrides"), variables, outline.ordinary_variables().collect())}
    }
    .into_any()
}

pub fn workers(creation: Creation, outline: &Outline, variables: Node, placed: AnyView) -> AnyView {
    let list = |key: &'static str, noun, offered: &[WorkerClass]| Groups {
        creation,
        variables,
        key,
        noun,
        list: creation.form.field(key),
        offered: StoredValue::new(offered.to_vec()),
        overridable: StoredValue::new(outline.ordinary_variables().collect()),
    };
    let groups = list(GROUP_LISTS[0], "worker group", &outline.class.worker_classes);
    let pools = list(GROUP_LISTS[1], "worker pool", &outline.class.pool_classes);
    // The groups state their own sizes. The cluster's is asked for only if it is in use, or none can stand in.
    let own_size = variables.field.key(WORKER_VM_SIZE);
    let needs_own_size = Memo::new(move |was_shown: Option<&bool>| {
        let has_no_groups = groups.list.count() + pools.list.count() == 0;
        was_shown == Some(&true) || own_size.is_set() || (has_no_groups && variables.requires(WORKER_VM_SIZE))
    });
    view! {
        {groups.view()}
        {pools.view()}
        {when(move || needs_own_size.get(), move || vm_size(creation, variables, WORKER_VM_SIZE, "Default VM size"))}
        {placed}
    }
    .into_any()
}

/// The worker groups, or the pools.
#[derive(Clone, Copy)]
struct Groups {
    creation: Creation,
    variables: Node,
    key: &'static str,
    noun: &'static str,
    list: Field,
    offered: StoredValue<Vec<WorkerClass>>,
    overridable: StoredValue<Vec<String>>,
}

impl Groups {
    fn view(self) -> AnyView {
        let list = self.list;
        if self.offered.read_value().is_empty() && list.count() == 0 {
            return ().into_any();
        }
        let add = move |()| {
            let group = new_group(&self.offered.read_value(), self.key, &list.form.document.read());
            if let Some(group) = group {
                let added = list.index(list.count());
                added.set(json!(group));
                focus::soon(added.key("name").id());
            }
        };
        let caption = match self.key == GROUP_LISTS[0] {
            true => Caption::new("Worker groups").hint("Cluster API creates and replaces their machines one by one."),
            false => Caption::new("Worker pools").hint("The provider runs their machines as one scaling group."),
        };
        view! {
            <FieldGroup field=list caption>
                {repeat(move || list.count(), move |index| self.group(index))}
                <div class="col-span-full">
                    <Button icon=Glyph::PLUS on_click=add>{format!("Add {}", self.noun)}</Button>
                </div>
            </FieldGroup>
        }
        .into_any()
    }

    fn group(self, index: usize) -> AnyView {
        let Self { creation, variables, list, .. } = self;
        let group = list.index(index);
        let on_remove = Some(Callback::new(move |()| {
            focus::soon(list.id());
            list.remove_item(index);
        }));
        let caption = Caption { on_remove, ..Caption::new(format!("W{} {}", &self.noun[1..], index + 1)) };
        let (class, replicas, own) = (group.key("class"), group.key("replicas"), group.key("overrides"));
        let scales_itself = move || {
            class.get().is_some_and(|name| self.offered.read_value().iter().any(|it| it.autoscaled && name == it.name))
        };
        let choose_class = Binding::new(
            move || class.get(),
            move |name| {
                class.put(name);
                if scales_itself() {
                    replicas.remove();
                }
            },
        );
        let options = StoredValue::new(choices(self.offered.read_value().iter().map(|it| it.name.as_str().into())));
        let scales_itself = Memo::new(move |_| scales_itself());
        view! {
            <FieldGroup field=group caption open=Some(true)>
                <TextField field=group.key("name") caption=Caption::new("Name").required() notation=Notation::Word />
                <SelectField
                    field=class
                    caption=Caption::new("Worker class")
                    options=options.get_value()
                    binding=choose_class
                />
                {scaling(group, scales_itself)}
                {self.failure_domains(group.key("failureDomains"))}
                {vm_size(creation, variables.at(own), WORKER_VM_SIZE, "VM size")}
                {overrides(own, variables, self.overridable.get_value())}
            </FieldGroup>
        }
        .into_any()
    }

    fn failure_domains(self, field: Field) -> AnyView {
        let caption = match self.key == GROUP_LISTS[0] {
            true => Caption::new("Failure domain").hint("To spread over several, add a group for each."),
            false => Caption::new("Failure domains").hint("Any number, with commas between."),
        };
        let suggestions = names(self.creation.offers.zones);
        view! { <TextField field caption notation=Notation::Words suggestions placeholder="Any" /> }.into_any()
    }
}

/// Replicas or autoscaling bounds, never both: Cluster API and the autoscaler would fight over the count.
fn scaling(group: Field, class_has_bounds: Memo<bool>) -> AnyView {
    let (replicas, bounds) = (group.key("replicas"), group.key("autoscaling"));
    let switch = move |on: Option<Value>| {
        let whole = |field: Field| field.get().and_then(|value| value.as_i64()).unwrap_or(1).max(0);
        if on == Some(true.into()) {
            let mut range = document::kept_object();
            (range["min"], range["max"]) = (whole(replicas).into(), (whole(replicas) + 3).min(i32::MAX.into()).into());
            bounds.set(range);
            replicas.remove();
        } else {
            replicas.put((!class_has_bounds.get()).then(|| whole(bounds.key("min")).into()));
            bounds.remove();
        }
    };
    let binding = Binding::new(move || Some(bounds.is_set().into()), switch);
    let count = |field, caption| view! { <TextField field caption notation=Notation::Count /> }.into_any();
    let range = move || {
        view! {
            <div class="grid grid-cols-2 items-start gap-3">
                {count(bounds.key("min"), Caption::new("Minimum"))}
                {count(bounds.key("max"), Caption::new("Maximum"))}
            </div>
        }
        .into_any()
    };
    let class_bounds =
        || view! { <p class="text-muted">"This worker class brings its own autoscaling bounds."</p> }.into_any();
    let takes_replicas = move || !bounds.is_set() && (!class_has_bounds.get() || replicas.is_set());
    view! {
        <div class="flex flex-col gap-2">
            {when(takes_replicas, move || count(replicas, Caption::new("Replicas")))}
            {when(move || bounds.is_set(), range)}
            {when(move || !bounds.is_set() && !takes_replicas(), class_bounds)}
            <SwitchField field=bounds caption=Caption::new("Autoscale") binding />
        </div>
    }
    .into_any()
}

/// The fields of a VM size variable, if the class has it.
fn vm_size(creation: Creation, variables: Node, name: &'static str, label: &'static str) -> AnyView {
    let Some(size) = variables.property(name) else { return ().into_any() };
    let caption =
        move || Caption { label: label.into(), code: None, required: variables.requires(name), ..size.caption() };
    let mut further = size.property_names();
    if !further.iter().any(|name| VM_SIZE_FIELDS.contains(&name.as_str())) {
        return when(move || variables.shows(name), move || size.view(caption()));
    }
    further.retain(|name| !VM_SIZE_FIELDS.contains(&name.as_str()));
    let further = StoredValue::new(further);
    let figure = move |(name, label): (&str, &str)| {
        let figure = size.property(name)?;
        Some(figure.view(Caption {
            label: label.into(),
            hint: None,
            required: size.requires(name),
            ..figure.caption()
        }))
    };
    let group = move || {
        view! {
            <FieldGroup field=size.field caption=caption()>
                {presets(creation, size)}
                <div class="fields narrow col-span-full">
                    {VM_SIZE_FIELDS.into_iter().zip(VM_SIZE_LABELS).filter_map(figure).collect_view()}
                </div>
                {size.properties(&further.get_value(), |_| false)}
            </FieldGroup>
        }
        .into_any()
    };
    when(move || variables.shows(name), group)
}

/// The supervisor's VM classes, each of which fills in CPUs and memory.
fn presets(creation: Creation, size: Node) -> AnyView {
    let [Some(cpus), Some(mib), _] = VM_SIZE_FIELDS.map(|name| size.property(name).map(|it| it.field)) else {
        return ().into_any();
    };
    let options = Memo::new(move |_| {
        let option = |VmClass { name, cpus, memory_mib }: &VmClass| {
            let (cpus, mib) = cpus.zip(*memory_mib)?;
            Some((json!([cpus, mib, name]), format!("{name}: {cpus} CPUs, {}", bytes(mib.saturating_mul(1 << 20)))))
        };
        creation.offers.vm_classes.data().iter().flat_map(|page| &page.items).filter_map(option).collect::<Vec<_>>()
    });
    // Several classes can have the same figures.
    let picked = RwSignal::new(None::<Value>);
    let matching = move || {
        let presets = picked.get().into_iter().chain(options.get().into_iter().map(|(preset, _)| preset));
        presets.into_iter().find(|preset| preset.get(0) == cpus.get().as_ref() && preset.get(1) == mib.get().as_ref())
    };
    let binding = Binding::new(matching, move |preset| {
        cpus.put(preset.as_ref().map(|preset| preset[0].clone()));
        mib.put(preset.as_ref().map(|preset| preset[1].clone()));
        picked.set(preset);
    });
    let select = move || {
        let field = size.field.aside("preset");
        view! { <SelectField field caption=Caption::new("Preset") options unset="None" binding /> }.into_any()
    };
    when(move || !options.read().is_empty(), select)
}
