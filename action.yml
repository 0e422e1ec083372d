name: cpr token budget
description: Measures what CLAUDE.md and memory cost in tokens, writes the step summary, and fails when a budget is broken.
branding:
  icon: bar-chart-2
  color: blue

inputs:
  files:
    description: Paths or globs, one on each line. The default is the instruction files and the memory.
  max-tokens:
    description: The most tokens for all that loads at the start, or for the named files together.
  min-savings:
    description: The least saving in percent, such as 5 for shorthand, or tiering=60,restart=40.
  max-growth:
    description: The most that a tracked file may have grown since the base, in percent.
  base:
    description: The revision that max-growth compares with. It is fetched if the checkout lacks it.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  tier:
    description: The shorthand to measure, T0 to T3.
  encoding:
    description: o200k_base or cl100k_base.
  pull:
    description: With true, the checkout is approved and the team's memory is pulled first. Never for a fork's pull request.
    default: "false"
  token:
    description: The token with which pull reads a git remote on this server.
    default: ${{ github.token }}
  working-directory:
    description: The project's folder.
    default: .

runs:
  using: composite
  steps:
    - name: Build cpr
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build

    # Inputs reach the script as variables only, so that the shell never reads one as code.
    - name: Check the token budgets
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_MAX_TOKENS: ${{ inputs.max-tokens }}
        INPUT_MIN_SAVINGS: ${{ inputs.min-savings }}
        INPUT_MAX_GROWTH: ${{ inputs.max-growth }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TIER: ${{ inputs.tier }}
        INPUT_ENCODING: ${{ inputs.encoding }}
        INPUT_PULL: ${{ inputs.pull }}
        INPUT_TOKEN: ${{ inputs.token }}
        FROM_FORK: >-
          ${{ (github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository)
          || (github.event.workflow_run && github.event.workflow_run.head_repository.full_name != github.repository) }}
      run: |
        cpr() { node "$GITHUB_ACTION_PATH/dist/cpr.cjs" "$@"; }

        if [ "$INPUT_PULL" = true ]; then
          if [ "$FROM_FORK" = true ]; then
            echo "::notice::A fork's pull request is not approved, so the team's memory is not measured."
          else
            export CPR_TRUST=1 CPR_SYNC_AUTO=false
            # For this command and this server only. The empty helper keeps any other from storing the token.
            (
              count=${GIT_CONFIG_COUNT:-0}
              for helper in "" "!f() { echo username=x-access-token; echo \"password=\$INPUT_TOKEN\"; }; f"; do
                [ -n "$INPUT_TOKEN" ] || break
                export "GIT_CONFIG_KEY_$count=credential.$GITHUB_SERVER_URL.helper" "GIT_CONFIG_VALUE_$count=$helper"
                export GIT_CONFIG_COUNT=$((++count))
              done
              cpr sync --pull
            )
          fi
        fi

        args=(--check --format markdown)
        [ -z "$INPUT_MAX_TOKENS" ] || args+=("--max-tokens=$INPUT_MAX_TOKENS")
        [ -z "$INPUT_MIN_SAVINGS" ] || args+=("--min-savings=$INPUT_MIN_SAVINGS")
        [ -z "$INPUT_TIER" ] || args+=("--tier=$INPUT_TIER")
        [ -z "$INPUT_ENCODING" ] || args+=("--encoding=$INPUT_ENCODING")

        if [ -n "$INPUT_MAX_GROWTH" ]; then
          # The first push of a branch has only zeros for the commit before it.
          if [[ "$INPUT_BASE" =~ ^0*$ ]]; then
            echo "::warning::This event has no base commit, so growth is not checked. Set the base input."
          else
            base=$INPUT_BASE
            if ! git rev-parse --verify --quiet --end-of-options "$base^{commit}" >/dev/null; then
              depth=()
              [ "$(git rev-parse --is-shallow-repository)" = false ] || depth=(--depth=1)
              git fetch --quiet --no-tags "${depth[@]}" --end-of-options origin "${base#origin/}"
              base=$(git rev-parse FETCH_HEAD)
            fi
            args+=("--max-growth=$INPUT_MAX_GROWTH" "--base=$base")
          fi
        fi

        args+=(--)
        while read -r file; do
          [ -z "$file" ] || args+=("$file")
        done <<<"${INPUT_FILES//$'\r'/}"

        cpr tokens "${args[@]}" | tee -a "$GITHUB_STEP_SUMMARY"
