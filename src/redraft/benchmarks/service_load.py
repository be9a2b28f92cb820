from redraft_evaluation.benchmarks.service_load import main

if __name__ == "__main__":
    main()
