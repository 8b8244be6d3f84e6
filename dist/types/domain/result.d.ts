/** `result.json`. */
export type Result = {
    format: 1;
    verdict: "pass" | "block" | "error";
    reasons: Array<{
        kind: string;
        message: string;
        remedy?: string;
        detail?: string;
        case_id?: string;
        property?: string;
        slice?: string;
        verdict: "block" | "error";
    }>;
    warnings: Array<{
        kind: string;
        message: string;
        remedy?: string;
        detail?: string;
        case_id?: string;
        property?: string;
        slice?: string;
    }>;
    runs: number;
    errors: number;
    violations: Array<{
        case_id: string;
        property: string;
        failed: number;
        runs: number;
        status: "new" | "existing" | "waived";
        blocks: boolean;
        baseline: {
            failed: number;
            runs: number;
        } | null;
        waiver?: {
            reason: string;
            until: string;
        };
        environment_changes?: Array<{
            name: string;
            baseline: string | null;
            current: string | null;
        }>;
    }>;
    slices: Array<{
        slice: string;
        property: string;
        enforced: boolean;
        cases: number;
        passed: number;
        runs: number;
        rate: number | null;
        interval: [number, number] | null;
        baseline: {
            passed: number;
            runs: number;
            rate: number;
            interval: [number, number];
        } | null;
        difference: {
            value: number;
            interval: [number, number];
        } | null;
        p_value: number | null;
        level: number | null;
        status: "steady" | "regressed" | "improved" | "below_min_drop" | "inconclusive" | "not_compared";
        blocks: boolean;
        detectable_drop: number | null;
        underpowered: boolean;
        mostly?: string;
        worst_cases?: Array<string>;
    }>;
    cases: Array<{
        id: string;
        intent?: string;
        slices: Array<string>;
        file: string;
        line?: number;
        runs: number;
        errors: number;
        retries?: number;
        fault?: {
            run: number;
            input?: string;
            output?: string;
            transcript?: Array<{
                role: string;
                text: string;
            }>;
            tool_calls?: Array<{
                name: string;
                arguments: string;
                result?: string;
                error?: string;
            }>;
            context?: Array<{
                id: string;
                text: string;
            }>;
            claims?: Record<string, string>;
            retries?: Array<string>;
            error?: {
                kind: string;
                message: string;
                detail?: string;
            };
        };
        properties: Record<string, {
            passed: number;
            runs: number;
            status: "steady" | "regressed" | "improved" | "below_min_drop" | "inconclusive" | "not_compared";
            outcomes: string;
            baseline?: {
                passed: number;
                runs: number;
            };
            newly_fails?: boolean;
            blocks?: boolean;
            finding?: {
                status: "fail" | "error";
                evidence: string;
                expected?: string;
                observed?: string;
                detail?: string;
                turn?: number;
                excerpt?: {
                    run: number;
                    input?: string;
                    output?: string;
                    transcript?: Array<{
                        role: string;
                        text: string;
                    }>;
                    tool_calls?: Array<{
                        name: string;
                        arguments: string;
                        result?: string;
                        error?: string;
                    }>;
                    context?: Array<{
                        id: string;
                        text: string;
                    }>;
                    claims?: Record<string, string>;
                    retries?: Array<string>;
                    error?: {
                        kind: string;
                        message: string;
                        detail?: string;
                    };
                };
                change?: string;
                follow_up?: {
                    run: number;
                    input?: string;
                    output?: string;
                    transcript?: Array<{
                        role: string;
                        text: string;
                    }>;
                    tool_calls?: Array<{
                        name: string;
                        arguments: string;
                        result?: string;
                        error?: string;
                    }>;
                    context?: Array<{
                        id: string;
                        text: string;
                    }>;
                    claims?: Record<string, string>;
                    retries?: Array<string>;
                    error?: {
                        kind: string;
                        message: string;
                        detail?: string;
                    };
                };
            };
        }>;
    }>;
    properties: Array<{
        id: string;
        oracle: string;
        severity: "blocking" | "distributional";
        enforced: boolean;
        failed: number;
        errors: number;
        runs: number;
        upper_bound?: number;
        false_block_chance?: number;
    }>;
    floors: Array<{
        slice?: string;
        case_id?: string;
        property: string;
        floor: number;
        text: string;
        passed: number;
        runs: number;
        rate: number;
        missed: boolean;
        chance: number | null;
    }>;
    metrics?: Array<{
        metric: string;
        slice: string;
        limit: {
            way: "drop" | "rise";
            by: number;
            relative: boolean;
        };
        baseline: number;
        current: number;
        move: number;
        runs: number;
        p_value: number;
        status: "steady" | "regressed" | "improved" | "below_min_drop" | "inconclusive" | "not_compared";
        blocks: boolean;
    }>;
    reshuffle?: {
        property: string;
        worse: Array<{
            case_id: string;
            passed: number;
            runs: number;
            baseline: {
                passed: number;
                runs: number;
            };
        }>;
        better: Array<{
            case_id: string;
            passed: number;
            runs: number;
            baseline: {
                passed: number;
                runs: number;
            };
        }>;
    };
    shifts: Array<{
        metric: string;
        slice: string;
        kind: "level" | "tail" | "spread" | "share" | "new_category";
        category?: string;
        baseline: number;
        current: number;
        p_value: number | null;
        counts?: {
            baseline: {
                in_category: number;
                runs: number;
            };
            current: {
                in_category: number;
                runs: number;
            };
        };
        may_be_load?: true;
        histogram?: {
            edges: Array<number>;
            baseline: Array<number>;
            current: Array<number>;
        };
    }>;
    pass_k: Record<string, number>;
    environment_changes: Array<{
        name: string;
        baseline: string | null;
        current: string | null;
    }>;
    before_after: Array<{
        case_id: string;
        before: {
            output: string;
            passed: boolean;
            route?: Array<string>;
        };
        after: {
            output: string;
            passed: boolean;
            route?: Array<string>;
        };
        differs_in: "wording" | "facts" | "tools";
        allowed: boolean;
    }>;
    job: "check" | "baseline";
    suite: {
        name: string;
        file: string;
        cases: number;
    };
    origin: {
        commit?: string;
        branch?: string;
        base_commit?: string;
        run_url?: string;
        attempt?: number;
        key?: string;
        accept_label?: string;
        dependabot?: boolean;
    };
    created_at: string;
    duration_ms: number;
    seed: number;
    selection: Array<{
        rule: "everything" | "named" | "suite_file" | "case_file" | "select" | "named_file" | "ignored" | "out_of_scope" | "unknown_path" | "unknown_changes" | "always" | "floor" | "pending" | "scheduled_tier";
        paths: Array<string>;
        path_count: number;
        slices: Array<string>;
        cases: number;
        detail?: string;
    }>;
    baseline: {
        commit?: string;
        branch?: string;
        created_at: string;
    } | null;
    base_runs?: {
        commit: string;
        runs: number;
    };
    reuse?: {
        runs: number;
        cases_as_base: number;
        cases_as_earlier_push: number;
    };
    trend: Array<{
        commit?: string;
        created_at: string;
        rates: Record<string, number>;
        costs?: Record<string, number>;
        moved?: Array<string>;
    }>;
    projected: {
        runs: number;
        base_runs?: number;
        max_runs: number;
        cost_usd: number | null;
        max_cost_usd: number | null;
    };
    spent: {
        calls: number;
        tokens: number | null;
        cost_usd: number | null;
        known_cost_usd?: number;
    };
    baseline_estimate?: {
        runs: number;
        cost_usd: number | null;
    };
    suite_changes: Array<{
        kind: string;
        case_id?: string;
        property?: string;
        weakens: boolean;
        message: string;
    }>;
    prompt_changes?: Array<{
        tool?: string;
        removed: Array<string>;
        added: Array<string>;
        cases: number;
    }>;
    accepted_by?: string;
    earlier_violations?: Array<{
        attempt: number;
        case_id: string;
        property: string;
        failed: number;
        runs: number;
    }>;
    recheck?: Array<{
        slice?: string;
        case_id?: string;
        property: string;
        base_passed: number;
        base_runs: number;
        base_rate: number;
        passed: number;
        runs: number;
        rate: number;
        p_value: number;
        confirmed: boolean;
    }>;
    blame?: {
        causes: Array<{
            commit?: string;
            subject?: string;
            file?: string;
            line?: number;
            removed?: string;
            added?: string;
            of: string;
            broken: {
                passed: number;
                runs: number;
            };
            restored: {
                passed: number;
                runs: number;
            };
            together?: "either" | "all";
        }>;
        ended?: "nothing_fell" | "not_reproduced" | "no_single_cause" | "budget" | "cannot_run";
        detail?: string;
        runs: number;
    };
    pool?: {
        stored: boolean;
        cases: number;
        runs: number;
        refilled_slices: Array<string>;
        pending_cases: number;
        anchor?: {
            commit?: string;
            created_at: string;
            moved: boolean;
        };
        erosion: Array<{
            slice: string;
            property: string;
            enforced: boolean;
            cases: number;
            passed: number;
            runs: number;
            rate: number | null;
            interval: [number, number] | null;
            baseline: {
                passed: number;
                runs: number;
                rate: number;
                interval: [number, number];
            } | null;
            difference: {
                value: number;
                interval: [number, number];
            } | null;
            p_value: number | null;
            level: number | null;
            status: "steady" | "regressed" | "improved" | "below_min_drop" | "inconclusive" | "not_compared";
            blocks: boolean;
            detectable_drop: number | null;
            underpowered: boolean;
            mostly?: string;
            worst_cases?: Array<string>;
        }>;
    };
};
