kubectl apply -f - <<'EOF'
apiVersion: v1
kind: ServiceAccount
metadata: {name: capstan, namespace: kube-system}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: capstan-token
  namespace: kube-system
  annotations: {kubernetes.io/service-account.name: capstan}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: capstan}
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [get, list, watch, create]
- apiGroups: [cluster.x-k8s.io]
  resources: [clusterclasses, machines, machinedeployments, machinepools]
  verbs: [list, watch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: ["*"]
  verbs: [list, watch]
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources: [azuremanagedcontrolplanes, azureasomanagedcontrolplanes, gcpmanagedcontrolplanes,
    ocimanagedcontrolplanes, vspheredeploymentzones]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [list, watch, create]
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
- apiGroups: [run.tanzu.vmware.com, topology.tanzu.vmware.com, vmoperator.vmware.com, instancetype.kubevirt.io]
  resources: [tanzukubernetesreleases, availabilityzones, zones, virtualmachineclasses,
    virtualmachineinstancetypes, virtualmachineclusterinstancetypes]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: capstan}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: capstan}
subjects: [{kind: ServiceAccount, name: capstan, namespace: kube-system}]
EOF
kubectl -n kube-system wait secret/capstan-token --for='jsonpath={.data.token}'
cluster() { kubectl config view --minify --flatten -o "jsonpath={.clusters[0].cluster.$1}"; }
(umask 077; cat >capstan.kubeconfig) <<EOF
apiVersion: v1
kind: Config
current-context: capstan
contexts: [{name: capstan, context: {cluster: supervisor, user: capstan}}]
clusters:
- name: supervisor
  cluster:
    server: "$(cluster server)"
    tls-server-name: "$(cluster tls-server-name)"
    certificate-authority-data: "$(cluster certificate-authority-data)"
users:
- name: capstan
  user:
    token: "$(kubectl -n kube-system get secret capstan-token -o 'go-template={{base64decode .data.token}}')"
EOF
