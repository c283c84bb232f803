description: Makes an InstallPlan that limits a v1 Sprocket to 10 teeth, and adds v2 with a limit of its own.
steps:
  - use: ../shared/install-plan.yaml
    with:
      name: (( params.name ))
      steps:
        - resolving: ""  # a name here would make OLM look for a ClusterServiceVersion
          status: Unknown
          resource:
            group: apiextensions.k8s.io
            version: v1
            kind: CustomResourceDefinition
            name: sprockets.olm.example.com
            sourceName: ""
            sourceNamespace: ""
            manifest: >-
              (( '{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
              "metadata": {"name": "sprockets.olm.example.com"},
              "spec": {"group": "olm.example.com", "scope": "Namespaced",
              "names": {"kind": "Sprocket", "plural": "sprockets"}, "versions": [
              {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema":
              {"type": "object", "properties": {"teeth": {"type": "integer", "maximum": 10}}}}},
              {"name": "v2", "served": true, "storage": false, "schema": {"openAPIV3Schema":
              {"type": "object", "properties": {"teeth": {"type": "integer", "maximum": '
              + string(params.v2_maximum) + '}}}}}]}}' ))
