from redraft_evaluation.benchmarks.gpu import main

if __name__ == "__main__":
    main()
