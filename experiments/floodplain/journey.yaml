description: The Floodplain, a journey of this project's own.
components:
  journeys:
    Floodplain:
      stars: 2
      lioness: [2, 3]
      lion: [4, 1]
      map: |
        ....66D
        .44.66D
        .4455..
        .3355..
        .33....
        1122...
        1122...
        Ss.....
