# Save as .github/workflows/classroom.yml in the template repository, with a Linux binary as .github/mipsmaze.
name: Autograding Tests
on: [push, repository_dispatch]
permissions:
  checks: write
  actions: read
  contents: read
jobs:
  # Keep this name, which Classroom's own workflows use: the reporter looks the job up by name.
  run-autograding-tests:
    runs-on: ubuntu-latest
    if: github.actor != 'github-classroom[bot]'
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v4
      - name: Grade
        id: grade
        run: |
          chmod +x .github/mipsmaze
          .github/mipsmaze grade . --per-path --part 2 --json "$RUNNER_TEMP/grade.json" --html "$RUNNER_TEMP/report"
          # The reporter takes its own JSON, in base64.
          jq -r '.submissions[0] | def status: if . then "pass" else "fail" end;
            { version: 1, max_score, status: (all(.tests[]; .passed) | status),
              tests: [.tests[] | { name, score, message, status: (.passed | status) }] }
            | "result=\(tojson | @base64)"' "$RUNNER_TEMP/grade.json" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
      - uses: classroom-resources/autograding-grading-reporter@v1
        env:
          GRADE_RESULTS: ${{ steps.grade.outputs.result }}
        with:
          runners: grade
