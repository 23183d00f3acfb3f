//! The wizard's steps, and which of them a variable or an error belongs to.

use model::{
    ClusterClass, Schema,
    spec::convention::{CONTROL_PLANE_VM_SIZE, TENANT_LB, WORKER_VM_SIZE},
};

use crate::form::{
    encloses,
    schema::{annotation, variables_schema},
};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Step {
    Class,
    Basics,
    ControlPlane,
    Workers,
    Network,
    Addons,
    Variables,
    Review,
}

impl Step {
    pub const ALL: [Self; 8] = [
        Self::Class,
        Self::Basics,
        Self::ControlPlane,
        Self::Workers,
        Self::Network,
        Self::Addons,
        Self::Variables,
        Self::Review,
    ];

    /// Its name in the URL, its title and what it is for.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Class => ["class", "Class", "A class is a template: it decides where and how the cluster runs."],
            Self::Basics => ["basics", "Basics", "Name the cluster. Neither its name nor its namespace can change."],
            Self::ControlPlane => ["control-plane", "Control plane", "It runs the cluster's API server."],
            Self::Workers => ["workers", "Workers", "The machines that run your workloads."],
            Self::Network => ["network", "Network", "Choose ranges that nothing else on the nodes' network uses."],
            Self::Addons => ["addons", "Add-ons", "Software that the supervisor installs into the cluster."],
            Self::Variables => ["variables", "Variables", "The class's own settings. Only what you set is sent."],
            Self::Review => {
                ["review", "Review", "The supervisor checks the cluster in a dry run, which stores nothing."]
            }
        }
    }

    pub fn slug(self) -> &'static str {
        self.words()[0]
    }

    pub fn title(self) -> &'static str {
        self.words()[1]
    }

    pub fn from_slug(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|step| step.slug() == slug)
    }

    /// The step that a value of the `section` annotation stands for.
    pub fn of_section(section: &str) -> Option<Self> {
        match section.to_ascii_lowercase().as_str() {
            "general" => Some(Self::Basics),
            "controlplane" => Some(Self::ControlPlane),
            "workers" => Some(Self::Workers),
            "networking" => Some(Self::Network),
            _ => None,
        }
    }

    /// The step that has fields made for this variable.
    pub fn of_convention(variable: &str) -> Option<Self> {
        match variable {
            CONTROL_PLANE_VM_SIZE => Some(Self::ControlPlane),
            WORKER_VM_SIZE => Some(Self::Workers),
            TENANT_LB => Some(Self::Network),
            _ => None,
        }
    }
}

/// A class, arranged for the wizard.
#[derive(PartialEq)]
pub struct Outline {
    pub class: ClusterClass,
    /// The class's variables, as one object.
    pub variables: Schema,
}

impl Outline {
    pub fn new(class: ClusterClass) -> Self {
        Self { variables: variables_schema(&class), class }
    }

    /// The steps that have something to ask.
    pub fn steps(&self) -> Vec<Step> {
        let class = &self.class;
        let has_variables = |step| class.variables.iter().any(|variable| self.step_of_variable(&variable.name) == step);
        let is_needed = |step: &Step| match step {
            Step::Workers => class.worker_classes.len() + class.pool_classes.len() > 0 || has_variables(*step),
            Step::Addons => !class.addons.is_empty(),
            Step::Variables => has_variables(*step),
            _ => true,
        };
        Step::ALL.into_iter().filter(is_needed).collect()
    }

    /// The variables that get generated fields on a step, in the author's order.
    pub fn variables_on(&self, step: Step) -> Vec<String> {
        self.ordinary_variables().filter(|name| self.step_of_variable(name) == step).collect()
    }

    /// The variables that the convention gives no fields of their own.
    pub fn ordinary_variables(&self) -> impl Iterator<Item = String> {
        let names = self.class.variables.iter().map(|variable| variable.name.clone());
        names.filter(|name| Step::of_convention(name).is_none())
    }

    pub fn step_of_variable(&self, name: &str) -> Step {
        let by_section = || Step::of_section(annotation(self.variables.child(name)?, "section")?);
        Step::of_convention(name).or_else(by_section).unwrap_or(Step::Variables)
    }

    /// The step with the field for an error. One that matches no field belongs to the review.
    pub fn step_of_error(&self, path: &str) -> Step {
        let step = match path.split(['.', '[']).next().unwrap_or_default() {
            "clusterClass" | "clusterClassNamespace" => Some(Step::Class),
            "name" | "namespace" | "labels" | "kubernetesVersion" => Some(Step::Basics),
            "controlPlaneReplicas" | "controlPlaneOverrides" => Some(Step::ControlPlane),
            "workerGroups" | "workerPools" => Some(Step::Workers),
            "podsCidr" | "servicesCidr" | "serviceDomain" | "controlPlaneEndpoint" => Some(Step::Network),
            "addons" => Some(Step::Addons),
            _ => (self.variables.properties.keys())
                .find(|name| encloses(&format!("variables.{name}"), path))
                .map(|name| self.step_of_variable(name)),
        };
        step.filter(|step| self.steps().contains(step)).unwrap_or(Step::Review)
    }
}

#[cfg(test)]
pub mod tests {
    use model::{ClassSummary, Variable, WorkerClass};
    use serde_json::{Value, json};

    use super::*;

    /// A class with one worker class, and variables given as `[name, required, schema]`.
    pub fn outline(variables: Value) -> Outline {
        let variables: Vec<(String, bool, Schema)> = serde_json::from_value(variables).expect("variables are valid");
        let variable = |(name, required, schema)| Variable { name, required, schema, ..Variable::default() };
        Outline::new(ClusterClass {
            summary: ClassSummary { name: "standard".into(), namespace: "classes".into(), ..ClassSummary::default() },
            control_plane_machines: true,
            worker_classes: vec![WorkerClass { name: "worker".into(), autoscaled: false }],
            variables: variables.into_iter().map(variable).collect(),
            ..ClusterClass::default()
        })
    }

    fn in_section(section: &str) -> Value {
        json!({"x-metadata": {"annotations": {"turtles-capi.cattle.io/section": section}}})
    }

    #[test]
    fn steps_with_nothing_to_ask_are_left_out() {
        let outline = outline(json!([["tenantLB", false, {}], ["proxy", false, in_section("networking")]]));
        let expected = [Step::Class, Step::Basics, Step::ControlPlane, Step::Workers, Step::Network, Step::Review];
        assert_eq!(outline.steps(), expected);
        assert_eq!(outline.variables_on(Step::Network), ["proxy"]);
    }

    #[test]
    fn errors_find_their_step() {
        let outline = outline(json!([
            ["controlPlaneVmSize", false, in_section("general")],
            ["tier", false, in_section("general")],
            ["tiers", false, in_section("Storage")],
        ]));
        let cases = [
            ("labels.example.com/team", Step::Basics),
            ("variables.tier", Step::Basics),
            ("variables.tiers[2].name", Step::Variables),
            ("variables.controlPlaneVmSize.numCPUs", Step::ControlPlane),
            ("workerPools[1].name", Step::Workers),
            ("controlPlaneEndpoint.port", Step::Network),
            ("addons.notOffered", Step::Review),
            ("variables.unknown", Step::Review),
            ("", Step::Review),
        ];
        for (path, step) in cases {
            assert_eq!(outline.step_of_error(path), step, "{path}");
        }
    }
}
