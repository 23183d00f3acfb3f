# Every program that building, testing and the lab need. `make tools` installs them into the cache folder.
name: capstan
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown=1.96
  - binaryen
  - nodejs=22
  - cargo-nextest
  - etcd
  - kubernetes-server=1.34
  - kubernetes-client=1.34
  - openssl
  - postgresql
