# The forms of command that are known to stay inside a case. `draft` makes a live step of no other.
#
# `verbs` gives the fewest further arguments that each needs. `switches` take no value, or only one after `=`.
# `values` take any text. `paths` take a file or a folder, perhaps after `KEY=`, which the report must show.
kubectl: &kubectl
  verbs:
    annotate: 1
    api-resources: 0
    api-versions: 0
    apply: 0
    apply set-last-applied: 0
    apply view-last-applied: 0
    auth can-i: 0
    auth reconcile: 0
    autoscale: 1
    create: 0
    create clusterrole: 1
    create clusterrolebinding: 1
    create cj: 1
    create cm: 1
    create configmap: 1
    create cronjob: 1
    create deploy: 1
    create deployment: 1
    create ingress: 1
    create job: 1
    create namespace: 1
    create ns: 1
    create pdb: 1
    create poddisruptionbudget: 1
    create priorityclass: 1
    create quota: 1
    create resourcequota: 1
    create role: 1
    create rolebinding: 1
    create sa: 1
    create secret: 2
    create service: 2
    create serviceaccount: 1
    create svc: 2
    create token: 1
    delete: 1
    describe: 1
    diff: 0
    events: 0
    explain: 1
    expose: 1
    get: 1
    kustomize: 0
    label: 1
    logs: 1
    new-project: 1
    patch: 1
    process: 0
    replace: 0
    rollout history: 1
    rollout pause: 1
    rollout restart: 1
    rollout resume: 1
    rollout status: 1
    rollout undo: 1
    run: 1
    scale: 1
    set env: 1
    set image: 1
    set resources: 1
    set selector: 1
    set serviceaccount: 1
    set subject: 1
    wait: 1
  switches: >-
    -A -R -h --all --all-containers --all-namespaces --allow-missing-template-keys --append-hash --cascade
    --create-annotation --dry-run --force --force-conflicts --global-default --help --ignore-not-found --list --local
    --namespaced --no-headers --overwrite --previous --prune --record --recursive --save-config --server-side
    --show-events --show-kind --show-labels --show-managed-fields --timestamps --validate --wait --warnings-as-errors
    --command --expose
  values: >-
    -c -e -l -L -n -o -p -r -v --aggregation-rule --annotation --annotations --api-group --api-version --as --as-group
    --audience --chunk-size --class --cluster-ip --clusterip --clusterrole --container --containers --cpu-percent
    --current-replicas --default-backend --description --docker-email --docker-password --docker-server
    --docker-username --duration --env --external-name --field-manager --field-selector --for --from --from-literal
    --grace-period --group --hard --image --image-pull-policy --keys --label-columns --labels --limits --max
    --max-unavailable --min --min-available --name --namespace --node-port --non-resource-url --output --overrides
    --param --patch --port --prefix --protocol --prune-allowlist --prune-whitelist --replicas --request-timeout
    --requests --resource --resource-name --resource-version --restart --revision --role --rule --schedule --scopes
    --selector --serviceaccount --session-affinity --since --sort-by --subresource --tail --target-port --tcp
    --timeout --to-revision --type --types --user --v --value --verb --verbs --reorder
  paths: -f -k --filename --kustomize --from-env-file --from-file --patch-file
oc: *kubectl
helm:
  verbs:
    create: 1
    delete: 1
    dep build: 0
    dep list: 0
    dep up: 0
    dep update: 0
    dependency build: 0
    dependency list: 0
    dependency up: 0
    dependency update: 0
    get all: 1
    get hooks: 1
    get manifest: 1
    get metadata: 1
    get notes: 1
    get values: 1
    history: 1
    install: 1
    lint: 0
    list: 0
    ls: 0
    package: 1
    rollback: 1
    show all: 1
    show chart: 1
    show crds: 1
    show values: 1
    status: 1
    template: 1
    uninstall: 1
    upgrade: 2
  switches: >-
    -A -g -h -i --all --all-namespaces --atomic --cleanup-on-fail --create-namespace --debug --dependency-update
    --deployed --disable-openapi-validation --dry-run --failed --force --force-conflicts --force-replace
    --generate-name --help --hide-notes --hide-secret --ignore-not-found --include-crds --install --is-upgrade
    --keep-history --no-hooks --pending --quiet --release-name --render-subchart-notes
    --replace --reset-then-reuse-values
    --reset-values --reuse-values --rollback-on-failure --server-side --short --show-desc --show-resources --skip-crds
    --skip-refresh --skip-schema-validation --skip-tests --strict --take-ownership --uninstalled --validate --wait
    --wait-for-jobs --with-subcharts
  values: >-
    -l -n -o -s --api-versions --app-version --cascade --description --filter --history-max --kube-version --labels
    --max --name-template --namespace --output --revision --selector --set --set-json --set-literal --set-string
    --show-only --timeout --version
  paths: -f --values --set-file
kustomize:
  verbs:
    build: 0
    edit add annotation: 1
    edit add configmap: 1
    edit add label: 1
    edit add secret: 1
    edit fix: 0
    edit remove annotation: 1
    edit remove label: 1
    edit set image: 1
    edit set label: 1
    edit set nameprefix: 1
    edit set namespace: 1
    edit set namesuffix: 1
    edit set replicas: 1
  switches: >-
    -h --disableNameSuffixHash --enable-managedby-label --force --help --include-templates --stack-trace
    --vars --without-selector
  values: --behavior --from-literal --namespace --reorder --type
  paths: ""
terraform:
  verbs: {apply: 0, destroy: 0, init: 0, output: 0, plan: 0, refresh: 0, show: 0, state list: 0, state show: 1, validate: 0}
  switches: -auto-approve --auto-approve -destroy -detailed-exitcode -input -json -no-color -raw -refresh -refresh-only -upgrade
  values: -replace -target -var
  paths: -var-file
