# The variables that the demo's classes choose from. `form` holds Rancher's annotations, without their prefix.
controlPlaneVmSize:
  form: { label: Control-plane VM size, section: controlplane }
  schema:
    type: object
    description: The size of each control-plane machine.
    default: {}
    properties: &vmSize
      numCPUs: { type: integer, description: Virtual CPUs., minimum: 1, maximum: 128, default: 2 }
      memoryMiB: { type: integer, description: Memory in MiB., minimum: 1024, maximum: 1048576, default: 4096 }
      diskGiB: { type: integer, description: Root disk in GiB., minimum: 10, maximum: 4096, default: 20 }

workerVmSize:
  form: { label: Worker VM size, section: workers }
  schema:
    type: object
    description: The size of each worker. A worker group can override it.
    default: {}
    properties: *vmSize

tenantLB:
  form: { label: Load balancers, section: networking }
  schema:
    type: object
    description: Gives the cluster's LoadBalancer Services addresses from a pool of the supervisor.
    properties:
      enabled: { type: boolean, default: false }
      pool: { type: string, description: The address pool., example: project }

serviceTier:
  form: { label: Service tier, section: general, highlight: info }
  schema:
    type: string
    description: Decides how quickly an unhealthy machine is replaced.
    enum: [bronze, silver, gold]
    default: silver

proxyEnabled:
  form: { label: Use an HTTP proxy, section: networking, group: Proxy }
  schema:
    type: boolean
    description: Sends the nodes' outgoing traffic through a proxy.
    default: false

proxy:
  form: { label: Proxy settings, section: networking, group: Proxy, toggled-by: proxyEnabled }
  schema:
    type: object
    required: [url]
    properties:
      url: { type: string, format: uri, description: The proxy's address., example: "http://proxy.example.com:3128" }
      noProxy:
        type: array
        description: Hosts and networks that are reached directly.
        uniqueItems: true
        items: { type: string }

registryMirrors:
  form:
    label: Registry mirrors
    section: Container images
    docs: https://github.com/containerd/containerd/blob/main/docs/hosts.md
  schema:
    type: array
    description: Where the nodes pull images from, in place of the public registry.
    maxItems: 8
    items:
      type: object
      required: [registry, endpoint]
      properties:
        registry: { type: string, format: hostname, example: images.example.org }
        endpoint: { type: string, format: uri, example: "https://mirror.example.com" }
        skipVerify: { type: boolean, description: Accepts any certificate., default: false }

registryPassword:
  form: { label: Mirror password, section: Container images, highlight: warning }
  schema:
    type: string
    format: password
    description: Anyone who can read the Cluster object can read this password.
    minLength: 8

nodeLabels:
  form: { label: Node labels, section: workers }
  schema:
    type: object
    description: Labels that the kubelet puts on its Node.
    additionalProperties: { type: string, maxLength: 63 }

audit:
  form:
    label: API audit log
    section: controlplane
    group: Security
    docs: https://kubernetes.io/docs/tasks/debug/debug-cluster/audit/
  schema:
    type: object
    description: Records requests to the cluster's API server.
    properties:
      level: { type: string, enum: [Metadata, Request, RequestResponse], default: Metadata }
      retention:
        type: object
        default: {}
        properties:
          days: { type: integer, description: How long a log file is kept., minimum: 1, maximum: 365, default: 30 }
          compress: { type: boolean, default: true }

region:
  required: true
  form: { label: Region, section: general, highlight: warning }
  schema:
    type: string
    description: The vSphere data centre. It cannot be changed later.
    enum: [north, south]
    x-kubernetes-validations: [{ rule: self == oldSelf, message: the region is fixed once the cluster exists }]

sshKey:
  form: { label: SSH public key }
  schema:
    type: string
    description: Lets its owner sign in to every machine.
    pattern: ^(ssh|ecdsa)-

instanceType:
  form: { label: Instance type, section: workers }
  schema:
    type: string
    description: The EC2 instance type. A worker group can override it.
    enum: [m7i.large, m7i.xlarge, c7i.2xlarge, r7i.2xlarge]
    default: m7i.large
