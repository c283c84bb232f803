"""The step `serve`, with real clients: Helm, and the API server."""

from support.commands import run
from support.files import scenario, write
from support.operators import config_map, observed


def test_a_chart_repository_for_helm_and_replies_that_take_turns(warm):
    folder = scenario("""
        steps:
          - run: helm package chart --destination repo
          - run: helm repo index repo
          - id: web
            serve:
              folder: repo
              replies: [{path: /flaky, code: 503, times: 1}, {path: /fla*, body: {asked: (( request.query.q ))}}]
          - {id: shown, run: [helm, show, chart, demo, --repo, (( web.url ))]}
          - {id: got, run: [sh, get.sh, (( web.url ))]}
        outcomes:
          buggy: ns == ''
          fixed:
            - 'shown.stdout.contains("version: 1.2.3")'
            - web.requests.map(r, r.path).slice(0, 2) == ["/index.yaml", "/demo-1.2.3.tgz"]
            - 'got.stdout == "503\\n{\\"asked\\": \\"x\\"}200\\n404\\n404\\n"'
    """)
    write(folder / "chart/Chart.yaml", "{apiVersion: v2, name: demo, version: 1.2.3}")
    write(
        folder / "get.sh",
        """
        for url in "$1/flaky" "$1/flaky?q=x" "$1/../get.sh" "${1%/*}/index.yaml"; do
          curl --silent --path-as-is --write-out '%{http_code}\\n' "$url"
        done
        """,
    )
    (result,) = run()
    assert observed([result]) == ["fixed"], result.misses


def test_a_webhook_over_tls():
    scenario(f"""
        steps:
          - id: hook
            serve:
              tls: true
              replies:
                body:
                  apiVersion: admission.k8s.io/v1
                  kind: AdmissionReview
                  response: {{uid: (( request.json.request.uid )), allowed: false, status: {{message: not today}}}}
          - create:
              apiVersion: admissionregistration.k8s.io/v1
              kind: ValidatingWebhookConfiguration
              metadata: {{name: refuses}}
              webhooks:
                - name: no.example.com
                  clientConfig: {{url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}}
                  rules: [{{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}}]
                  admissionReviewVersions: [v1]
                  sideEffects: None
          - {{id: made, create: {config_map("a")}, may_fail: true}}
        outcomes:
          buggy: made.code == 201
          fixed: made.message.contains("not today") && hook.requests.exists(r, r.json.request.name == "a")
    """)
    assert observed(run()) == ["fixed"]
