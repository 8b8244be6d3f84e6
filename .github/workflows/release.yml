# Publishing the release v1.2.3 moves the tag v1 to it.
name: Release
on:
  release: { types: [released] }
concurrency: release
permissions: {}
jobs:
  verify:
    runs-on: ubuntu-latest
    permissions: { contents: read }
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, package-manager-cache: false }
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm cit
      - name: The committed bundle is what the source gives
        run: |
          npm run bundle
          test -z "$(git status --porcelain dist)"

  move-major-tag:
    needs: verify
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - name: Move the major version's tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          refs="repos/$GITHUB_REPOSITORY/git"
          if gh api --silent "$refs/ref/tags/$major"; then
            gh api --silent --method PATCH "$refs/refs/tags/$major" -f sha="$GITHUB_SHA" -F force=true
          else
            gh api --silent "$refs/refs" -f ref="refs/tags/$major" -f sha="$GITHUB_SHA"
          fi
