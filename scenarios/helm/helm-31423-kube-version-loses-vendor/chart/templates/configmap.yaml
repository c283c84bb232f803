{{- $version := .Capabilities.KubeVersion.GitVersion }}
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {version: {{ $version }}, platform: {{ contains "-gke" $version | ternary "gke" "plain" }}}
